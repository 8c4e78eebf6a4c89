// How the house bots choose: from a seat's view and the public data, and nothing else.
#include "server/games/baseball.h"
#include "server/games/hangman.h"
#include "server/games/rogue.h"

static bool fits_guesses(const char *number, Span recent, size_t remembered)
{
    const Judged *guesses = recent.items;
    for (size_t i = 0; i < recent.count; i++) {
        Judged judged = baseball_judge(number, guesses[i].guess);
        bool agrees = judged.strikes == guesses[i].strikes && judged.balls == guesses[i].balls;
        if (i + remembered >= recent.count ? !agrees : strcmp(number, guesses[i].guess) == 0)
            return false;
    }
    return true;
}

// Tries each way to fill `number` from `place` on, beginning at a random digit.
static bool find_number(const BaseballView *view, size_t remembered, const uint32_t *starts,
                        char *number, int place)
{
    if (place == view->options.digits)
        return fits_guesses(number, view->recent, remembered);
    for (uint32_t i = 0; i < 10; i++) {
        char digit = (char)('0' + (starts[place] + i) % 10);
        if ((digit == '0' && !view->options.zero) || memchr(number, digit, (size_t)place))
            continue;
        number[place] = digit;
        if (find_number(view, remembered, starts, number, place + 1))
            return true;
    }
    return false;
}

// The weaker ones forget all but their last few guesses.
void baseball_advise(const Advice *advice, char *move)
{
    static const size_t remembered[] = {2, 3, BASEBALL_SHOWN_GUESSES};
    uint32_t starts[BASEBALL_MOST_DIGITS];
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        starts[i] = random_below(advice->random, 10);
    find_number(advice->view, remembered[advice->strength], starts, move, 0);
}

static bool fits_mask(const Word *word, const HangmanView *view, uint32_t tried)
{
    size_t i = 0;
    for (; word->word[i] && view->mask[i]; i++)
        if (view->mask[i] == '_' ? tried >> (word->word[i] - 'A') & 1
                                 : view->mask[i] != word->word[i])
            return false;
    return word->word[i] == view->mask[i];
}

// The strongest knows the words. The others know only how common each letter is, and the weakest
// sometimes just guesses.
void hangman_advise(const Advice *advice, char *move)
{
    const HangmanView *view = advice->view;
    uint32_t tried = ~0U;
    for (int i = 0; i < view->legal_count; i++)
        tried &= ~words_letters(view->legal[i].letter);
    int32_t words_with[LETTERS] = {0};
    Span words = words_of_level(advice->data, view->level);
    for (const Word *word = words.items; words.count--; word++)
        if (advice->strength != STRENGTH_HARD || fits_mask(word, view, tried))
            for (uint32_t letters = word->letters & ~tried; letters; letters &= letters - 1)
                words_with[__builtin_ctz(letters)]++;
    *move = *view->legal[random_below(advice->random, (uint32_t)view->legal_count)].letter;
    if (advice->strength == STRENGTH_EASY && random_below(advice->random, 4) == 0)
        return;
    for (int letter = 0; letter < LETTERS; letter++)
        if (words_with[letter] > words_with[*move - 'A'])
            *move = (char)('A' + letter);
}

static Action careful_action(const RogueView *view)
{
    const MonsterView *monster = view->monster;
    const Odds *attack = &view->odds[ACTION_ATTACK], *special = &view->odds[ACTION_SPECIAL];
    int32_t hp = view->player.hp, average = (attack->least + attack->most) / 2;
    bool aimed_here = monster->target == NO_SEAT || monster->target == view->head.seat;
    int32_t threat = aimed_here && monster->intent != ACTION_HEAL ? monster->odds.most : 0;
    if (monster->unit.hp <= average)
        return ACTION_ATTACK;
    if (threat >= hp + view->odds[ACTION_HEAL].least ||
        (threat >= hp && monster->unit.hp <= special->least))
        return ACTION_SPECIAL;
    if (threat >= hp || hp * 100 < view->player.stats[STAT_MAX_HP] * (threat ? 35 : 60))
        return ACTION_HEAL;
    return monster->unit.hp > average * 3 / 2 ? ACTION_SPECIAL : ACTION_ATTACK;
}

void rogue_advise(const Advice *advice, char *move)
{
    const RogueView *view = advice->view;
    bool low = view->player.hp * 100 < view->player.stats[STAT_MAX_HP] * 40;
    size_t choice = !view->monster                               ? view->legal.count - 1
                    : advice->strength == STRENGTH_HARD          ? careful_action(view)
                    : advice->strength == STRENGTH_NORMAL && low ? ACTION_HEAL
                                                                 : ACTION_ATTACK;
    memory_set_string(move, ADVICE_SIZE, ((const char *const *)view->legal.items)[choice]);
}
