// Hangman's word list, ordered from the easiest word to the hardest.
#pragma once

#include "server/games/common/game.h"

enum { WORD_SHORTEST = 2, WORD_LONGEST = 20, LETTERS = 26 };

typedef struct {
    char word[WORD_LONGEST + 1]; // in capitals
    uint32_t letters;            // a bit for each, from A
    int64_t ease;
} Word;

typedef enum { LEVEL_ALL, LEVEL_EASY, LEVEL_NORMAL, LEVEL_HARD } Level;

extern const Message words_row;
extern const char *const level_names[];

void words_prepare(DataTable *data, Report *report);
// The Words of a level: a third of the list, and never none.
Span words_of_level(const DataTable *data, Level level);
// The letter bits of a text in capitals.
uint32_t words_letters(const char *capitals);
