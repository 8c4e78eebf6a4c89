// Leaderboard scores, which follow from a player's counters.
#pragma once

#include "server/scores/counters.h"

typedef enum { BOARD_SOLO, BOARD_RATING, BOARD_ARENA, BOARDS } BoardKind;
extern const char *const board_kind_names[];

// A provisional rating is stored so much lower, which lists it after all others.
enum { NO_SCORE = -1, PROVISIONAL_OFFSET = 100000 };

typedef struct {
    char text[40];
} BoardName;

typedef struct {
    BoardName board;
    int64_t score;
} ScoreChange;

// As the store knows it.
BoardName ranking_board_name(int game, BoardKind kind);
// NO_SCORE for a player who is not on that board.
int64_t ranking_score(const Standing *standing, BoardKind kind, int32_t today);
// Appends a ScoreChange for each score that differs from what `saved` gives.
void ranking_diff(const Counters *counters, const Counters *saved, int32_t today, Buffer *changes);
