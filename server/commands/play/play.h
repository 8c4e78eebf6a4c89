// Commands that start, play and explain a match.
#pragma once

#include "server/rooms/match_update.h"
#include "server/session/command.h"

typedef struct {
    const char *move, *match;
    int32_t turn;
} MoveRequest;

enum { ANY_TURN = -1 };

// How the house bots do in the arena, measured on first need. Zeroed is ready.
typedef struct HouseScores {
    ArenaSample of_game[GAME_MOST][STRENGTHS];
    uint16_t reloads;
} HouseScores;

extern const Command command_new, command_play, command_move, command_typed_move, command_resign,
    command_look, command_hint, command_review, command_daily, command_arena, command_lobby,
    command_help, command_rules;

bool play_may_start(const Session *session, int game, Refusal *refusal);
// The plan needs no options, id or data. On NULL the request has been refused; otherwise
// follow it with play_report().
Match *play_start(Session *session, const MatchPlan *plan, Arguments arguments);
// Counts the events from `offset` on and replies with them, once they are safe if that matters.
void play_report(Session *session, Match *match, size_t offset);
void play_return_to(Session *session, Match *match);
// The player's current match, or the one of that name. On NULL the request has been refused.
Match *play_find_live(Session *session, const char *name);
// Lets a house bot play a solo match to its end. Slow: not for the loop.
void arena_play_out(Match *match, const DataTable *data, Strength strength);
