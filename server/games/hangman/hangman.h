#pragma once

#include "server/games/hangman/words.h"

enum { HANGMAN_LIVES = 9 };

typedef struct {
    Level level;
} HangmanOptions;

typedef struct {
    char word[WORD_LONGEST + 1];
    char tried[LETTERS + 1]; // in the order of trying
    int16_t lives;
    Level level;
} Hangman;

typedef struct {
    char letter[2];
} Letter;

typedef struct {
    ViewHead head;
    char mask[WORD_LONGEST + 1], misses[LETTERS + 1];
    int16_t lives, lives_lost;
    Level level;
    const char *word;
    int32_t legal_count;
    Letter legal[LETTERS];
} HangmanView;

extern const Game hangman_game;
extern const ModeRules hangman_coop;

extern const Message hangman_state, hangman_note;

void hangman_coach(const Lesson *lesson, void *target);
void hangman_advise(const Advice *advice, char *move);
