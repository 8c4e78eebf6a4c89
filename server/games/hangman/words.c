#include "server/games/hangman/words.h"

#include <ctype.h>
#include <stdlib.h>

const char *const level_names[] = {"all", "easy", "normal", "hard", NULL};

const Message words_row = {
    PART(Word, FIELD(Word, word, AS_CHARS, .min = WORD_SHORTEST, .max = WORD_LONGEST,
                     .alphabet = "abcdefghijklmnopqrstuvwxyz"))};

uint32_t words_letters(const char *capitals)
{
    uint32_t letters = 0;
    for (; *capitals; capitals++)
        letters |= 1U << (*capitals - 'A');
    return letters;
}

static int easier_first(const void *a, const void *b)
{
    const Word *left = a, *right = b;
    if (left->ease != right->ease)
        return left->ease > right->ease ? -1 : 1;
    return strcmp(left->word, right->word);
}

void words_prepare(DataTable *data, Report *report)
{
    Word *words = data->rows;
    for (size_t i = 0; i < data->count; i++) {
        for (char *at = words[i].word; *at; at++)
            *at = (char)toupper(*at);
        words[i].letters = words_letters(words[i].word);
    }
    qsort(words, data->count, sizeof *words, easier_first);
    size_t kept = 1;
    for (size_t i = 1; i < data->count; i++)
        if (strcmp(words[i].word, words[kept - 1].word) != 0)
            words[kept++] = words[i];
    if (kept < data->count)
        report_note(report, data->path, 0, "%zu repeated words count once", data->count - kept);
    data->count = kept;

    // A word is easy when it holds many of the letters that a player would try first.
    int64_t words_with[LETTERS] = {0};
    for (size_t i = 0; i < kept; i++)
        for (int letter = 0; letter < LETTERS; letter++)
            words_with[letter] += words[i].letters >> letter & 1;
    for (size_t i = 0; i < kept; i++)
        for (int letter = 0; letter < LETTERS; letter++)
            words[i].ease += words[i].letters >> letter & 1 ? words_with[letter] : 0;
    qsort(words, kept, sizeof *words, easier_first);
}

Span words_of_level(const DataTable *data, Level level)
{
    if (level == LEVEL_ALL)
        return (Span){data->rows, data->count};
    size_t first = data->count * (level - LEVEL_EASY) / 3;
    size_t end = data->count * (level - LEVEL_EASY + 1) / 3;
    return (Span){(const Word *)data->rows + first, MAX(end - first, 1)};
}
