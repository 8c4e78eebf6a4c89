// What a player or a spectator is told of a match, solo or in a room.
#pragma once

#include "server/session/session.h"

typedef struct {
    Events events;
    Value view;
    Span badges;
    // The rest is for the screen.
    Span players;
    Value seating;
    const char *game;
    Mode mode;
    const char *mark;             // what sets the match apart, on each of its screens
    int64_t starts_at, closes_at; // of a daily challenge
    bool over, invite;
    bool quiet; // nothing on the board is new
} Moved;

// Each is a Moved: as a reply, as a push, and with all the events so far.
extern const Message play_moved, play_update, play_looked;

void match_update_mark(Moved *moved, const Match *match);
// Replies with a `play_looked`, which may be large.
void match_update_send_look(Session *session, const Moved *moved);
