// Leaderboard scores, which follow from a player's counters.
#pragma once

#include "server/scores/counters.h"
#include "server/scores/glicko.h"

typedef enum { BOARD_SOLO, BOARD_RATING, BOARD_ARENA, BOARDS } BoardKind;
extern const char *const board_kind_names[];

enum { NO_SCORE = -1 };

typedef struct {
    char text[40];
} BoardName;

typedef struct {
    BoardName board;
    int64_t score;
} ScoreChange;

Glicko ranking_glicko(const Rating *rating);
// One match is one rating period. Returns the player's new rating.
Rating ranking_rate(const Rating *own, const Rating *rival, Status outcome);

// As the store knows it.
BoardName ranking_board_name(int game, BoardKind kind);
// NO_SCORE for a player who is not on that board.
int64_t ranking_score(const Standing *standing, BoardKind kind);
// Appends a ScoreChange for each score that differs from what `saved` gives.
void ranking_diff(const Counters *counters, const Counters *saved, Buffer *changes);
