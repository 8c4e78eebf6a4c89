// Hangman's house bots and coach, which know only a seat's view and the word list.
#include "server/games/hangman/hangman.h"

typedef struct {
    int32_t left;
    char best[2], mask[WORD_LONGEST + 1];
} Note;

const Message hangman_note = {MESSAGE(NULL, "hangman.note", Note, FIELD(Note, mask, AS_CHARS),
                                      FIELD(Note, left, AS_INT), FIELD(Note, best, AS_CHARS))};

static bool fits_mask(const Word *word, const HangmanView *view, uint32_t tried)
{
    size_t i = 0;
    for (; word->word[i] && view->mask[i]; i++)
        if (view->mask[i] == '_' ? tried >> (word->word[i] - 'A') & 1
                                 : view->mask[i] != word->word[i])
            return false;
    return word->word[i] == view->mask[i];
}

// The weakest knows only how common each letter is. The others know the words, but the middle one
// sometimes just guesses. Returns how many words it considered.
static int32_t choose_letter(const Advice *advice, char *move)
{
    const HangmanView *view = advice->view;
    uint32_t tried = ~0U;
    for (int i = 0; i < view->legal_count; i++)
        tried &= ~words_letters(view->legal[i].letter);
    int32_t words_with[LETTERS] = {0};
    Span words = words_of_level(advice->data, view->level);
    int32_t fitting = 0;
    for (const Word *word = words.items; words.count--; word++) {
        if (advice->strength != STRENGTH_EASY && !fits_mask(word, view, tried))
            continue;
        fitting++;
        for (uint32_t letters = word->letters & ~tried; letters; letters &= letters - 1)
            words_with[__builtin_ctz(letters)]++;
    }
    bool guesses = advice->strength == STRENGTH_NORMAL && random_below(advice->random, 4) == 0;
    *move = *view->legal[guesses ? random_below(advice->random, (uint32_t)view->legal_count) : 0]
                 .letter;
    for (int letter = 0; !guesses && letter < LETTERS; letter++)
        if (words_with[letter] > words_with[*move - 'A'])
            *move = (char)('A' + letter);
    return fitting;
}

void hangman_advise(const Advice *advice, char *move)
{
    choose_letter(advice, move);
}

void hangman_coach(const Lesson *lesson, void *target)
{
    Note *note = target;
    note->left = choose_letter(&lesson->advice, note->best);
    SET_STRING(note->mask, ((const HangmanView *)lesson->advice.view)->mask);
}
