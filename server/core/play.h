// What the commands that start or change a match have in common.
#pragma once

#include "server/core/command.h"

typedef struct {
    Events events;
    Value view;
    Span badges;
    // The rest is for the screen.
    Span players;
    Value seating;
    const char *game;
    Mode mode;
    bool over, invite;
    bool quiet; // nothing on the board is new
} Moved;

// Each is a Moved: as a reply, as a push, and with all the events so far.
extern const Message play_moved, play_update, play_looked;
extern const Message refusal_stale_turn, refusal_not_your_turn;

// The plan needs no options, id or data. On NULL the request has been refused; otherwise
// follow it with play_report().
Match *play_start(Session *session, const MatchPlan *plan, Arguments arguments);
// Counts the events from `offset` on and replies with them, once they are safe if that matters.
void play_report(Session *session, Match *match, size_t offset);
// Replies with all the events so far.
void play_look(Session *session, const Moved *moved);
void play_return_to(Session *session, Match *match);
// The session's match, or the one of that name. On NULL the request has been refused.
Match *play_find_live(Session *session, const char *name);
