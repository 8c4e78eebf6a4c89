#pragma once

#include "server/games/common/game.h"

enum { BASEBALL_FEWEST_DIGITS = 3, BASEBALL_MOST_DIGITS = 5, BASEBALL_SHOWN_GUESSES = 12 };

typedef struct {
    int16_t digits;
    bool zero;
} BaseballOptions;

typedef struct {
    char guess[BASEBALL_MOST_DIGITS + 1];
    int16_t number, seat, strikes, balls;
} Judged;

typedef struct {
    BaseballOptions options;
    char secret[BASEBALL_MOST_DIGITS + 1];
    int16_t tries;
    int32_t recent_count;
    Judged recent[BASEBALL_SHOWN_GUESSES];
} Baseball;

typedef struct {
    ViewHead head;
    BaseballOptions options;
    int16_t tries;
    const char *secret;
    Span recent;
    // In a duel.
    const char *own_secret;
    bool choosing;
} BaseballView;

extern const Game baseball_game;
extern const ModeRules baseball_duel;

bool baseball_check_number(BaseballOptions options, const char *number, Refusal *refusal);
extern const Message baseball_duel_side, baseball_note;

void baseball_coach(const Lesson *lesson, void *target);
void baseball_advise(const Advice *advice, char *move);

// Both are valid numbers of the same length.
Judged baseball_judge(const char *secret, const char *guess);
