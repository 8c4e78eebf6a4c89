#pragma once

#include "server/games/words.h"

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

extern const Game hangman_game;
