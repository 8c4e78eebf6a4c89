#include "server/games/baseball/baseball_search.h"

#include <math.h>
#include <threads.h>

enum { SECRETS = 504, MOST_NUMBERS = 30240, SCORES = 36, SOLVED = 3 * 6 };
enum {
    BREADTH = 7,
    MOST_TRIES = 6,
    HOPELESS = 1 << 20,
    SAMPLED_GUESSES = 120,
    SAMPLED_SECRETS = 1500
};

typedef char Number[BASEBALL_MOST_DIGITS + 1];

typedef struct {
    int count;
    int16_t of[SECRETS];
} Set;

static Number plain_numbers[SECRETS];
static uint8_t plain_scores[SECRETS][SECRETS];
static float spread_cost[SECRETS + 1]; // n log n

static int score_of(const char *secret, const char *guess)
{
    Judged judged = baseball_judge(secret, guess);
    return judged.strikes * 6 + judged.balls;
}

// Appends, in order, each number that starts with `number` and fits.
static int list_numbers(BaseballOptions options, FitsFn *fits, const void *known, char *number,
                        Number *list, int count)
{
    size_t place = strlen(number);
    if (place == (size_t)options.digits) {
        if (!fits || fits(number, known))
            memcpy(list[count++], number, sizeof(Number));
        return count;
    }
    for (const char *digit = &"0123456789"[!options.zero]; *digit; digit++) {
        number[place] = '\0';
        if (strchr(number, *digit))
            continue;
        number[place] = *digit;
        count = list_numbers(options, fits, known, number, list, count);
    }
    number[place] = '\0';
    return count;
}

static void make_tables(void)
{
    list_numbers((BaseballOptions){3, false}, NULL, NULL, (Number){""}, plain_numbers, 0);
    for (int guess = 0; guess < SECRETS; guess++) {
        spread_cost[guess + 1] = (float)(guess + 1) * log2f((float)(guess + 1));
        for (int secret = 0; secret < SECRETS; secret++)
            plain_scores[guess][secret] =
                (uint8_t)score_of(plain_numbers[secret], plain_numbers[guess]);
    }
}

typedef struct {
    int guess, floor; // no strategy that opens so takes fewer guesses in all than `floor`
    float promise;    // lower is better
} Opening;

// The few most telling guesses, one for each way of splitting the set.
static int shortlist(const Set *set, Opening best[BREADTH + 1])
{
    int count = 0;
    for (int guess = 0; guess < SECRETS; guess++) {
        int sizes[SOLVED + 1] = {0};
        for (int i = 0; i < set->count; i++)
            sizes[plain_scores[guess][set->of[i]]]++;
        Opening opening = {guess, set->count, -1.5F * (float)sizes[SOLVED]};
        bool splits = true;
        for (int score = 0; score < SOLVED; score++) {
            opening.floor += sizes[score] ? 2 * sizes[score] - 1 : 0;
            opening.promise += spread_cost[sizes[score]];
            splits &= sizes[score] < set->count;
        }
        int place = count;
        while (place > 0 && best[place - 1].promise > opening.promise)
            place--;
        if (!splits || (place > 0 && best[place - 1].promise == opening.promise))
            continue;
        memmove(best + place + 1, best + place, (size_t)(count - place) * sizeof *best);
        best[place] = opening;
        count = MIN(count + 1, BREADTH);
    }
    return count;
}

// The fewest guesses found, summed over the set, that solve each within `tries`; at most `bound`.
static int total_guesses(const Set *set, int tries, int bound, int *guess)
{
    *guess = set->of[0];
    if (set->count <= 2 || tries <= 1)
        return set->count <= tries ? 2 * set->count - 1 : HOPELESS;
    Opening openings[BREADTH + 1];
    for (int i = 0, count = shortlist(set, openings); i < count; i++) {
        int total = openings[i].floor;
        for (int score = 0; score < SOLVED && total < bound; score++) {
            Set part;
            part.count = 0;
            for (int s = 0; s < set->count; s++)
                if (plain_scores[openings[i].guess][set->of[s]] == score)
                    part.of[part.count++] = set->of[s];
            int floor = 2 * part.count - 1;
            total += part.count
                         ? total_guesses(&part, tries - 1, bound - total + floor, &(int){0}) - floor
                         : 0;
        }
        if (total < bound) {
            bound = total;
            *guess = openings[i].guess;
        }
    }
    return bound;
}

static int best_plain_guess(const Set *set, int tries_made)
{
    // Most matches pass through the same few large sets.
    static _Thread_local struct {
        Set set;
        int tries_made, guess;
    } known[64];
    if (set->count == SECRETS)
        return 0; // all first guesses are alike
    size_t slot =
        (size_t)(set->count * 31 + set->of[0] * 7 + set->of[set->count - 1]) % COUNT_OF(known);
    if (known[slot].tries_made == tries_made && memcmp(&known[slot].set, set, sizeof *set) == 0)
        return known[slot].guess;
    int guess, tries = MAX(MOST_TRIES - tries_made, 1);
    while (total_guesses(set, tries, HOPELESS, &guess) >= HOPELESS)
        tries++;
    if (set->count > 16) {
        known[slot].set = *set;
        known[slot].tries_made = tries_made;
        known[slot].guess = guess;
    }
    return guess;
}

static const char *most_telling(Number *fitting, int count)
{
    int best = 0, least = INT32_MAX;
    for (int guess = 0; guess < count; guess += count / SAMPLED_GUESSES + 1) {
        int sizes[SCORES] = {0}, pairs_left = 0;
        for (int secret = 0; secret < count; secret += count / SAMPLED_SECRETS + 1)
            pairs_left += sizes[score_of(fitting[secret], fitting[guess])]++;
        best = pairs_left < least ? guess : best;
        least = MIN(least, pairs_left);
    }
    return fitting[best];
}

static bool is_plain(BaseballOptions options)
{
    return options.digits == BASEBALL_FEWEST_DIGITS && !options.zero;
}

bool baseball_search_counts_tries(BaseballOptions options, int tries_made)
{
    return is_plain(options) && tries_made < MOST_TRIES;
}

Finding baseball_search(BaseballOptions options, int tries_made, FitsFn *fits, const void *known,
                        bool with_best)
{
    static once_flag tables_made = ONCE_FLAG_INIT;
    Number fitting[MOST_NUMBERS];
    Finding finding = {list_numbers(options, fits, known, (Number){""}, fitting, 0)};
    if (!with_best || !finding.left)
        return finding;
    if (!is_plain(options)) {
        SET_STRING(finding.best, most_telling(fitting, finding.left));
        return finding;
    }
    call_once(&tables_made, make_tables);
    Set set = {0};
    for (int16_t i = 0; set.count < finding.left; i++)
        if (strcmp(plain_numbers[i], fitting[set.count]) == 0)
            set.of[set.count++] = i;
    SET_STRING(finding.best, plain_numbers[best_plain_guess(&set, tries_made)]);
    return finding;
}
