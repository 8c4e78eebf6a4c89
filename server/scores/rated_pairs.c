#include "server/scores/rated_pairs.h"

#include <sys/param.h>

enum { TALLIES_A_DAY = RATED_PAIR_A_DAY + 1 };

// Where the rival's pair is, or would be.
static size_t place_of(const Buffer *pairs, int64_t rival)
{
    size_t low = 0, high = BUFFER_COUNT(pairs, RatedPair);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (BUFFER_ITEMS(pairs, RatedPair)[middle].rival < rival)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int64_t rated_pairs_tally(const Buffer *pairs, int64_t rival)
{
    size_t place = place_of(pairs, rival);
    if (place == BUFFER_COUNT(pairs, RatedPair))
        return 0;
    const RatedPair *pair = &BUFFER_ITEMS(pairs, RatedPair)[place];
    return pair->rival == rival ? pair->tally : 0;
}

void rated_pairs_set(Buffer *pairs, RatedPair pair)
{
    buffer_splice(pairs, place_of(pairs, pair.rival) * sizeof pair,
                  rated_pairs_tally(pairs, pair.rival) ? sizeof pair : 0, &pair, sizeof pair);
}

int rated_pairs_count(const Buffer *pairs, int64_t rival, int32_t today)
{
    int64_t tally = rated_pairs_tally(pairs, rival);
    return tally / TALLIES_A_DAY == today ? (int)(tally % TALLIES_A_DAY) : 0;
}

void rated_pairs_add(Buffer *pairs, int64_t rival, int32_t today)
{
    size_t kept = 0;
    BUFFER_EACH (pairs, RatedPair, pair)
        if (pair->tally / TALLIES_A_DAY == today)
            BUFFER_ITEMS(pairs, RatedPair)[kept++] = *pair;
    pairs->length = kept * sizeof(RatedPair);
    int count = MIN(rated_pairs_count(pairs, rival, today) + 1, RATED_PAIR_A_DAY);
    rated_pairs_set(pairs, (RatedPair){rival, (int64_t)today * TALLIES_A_DAY + count});
}

int64_t rated_pairs_start_of_day(int64_t tally)
{
    return tally - tally % TALLIES_A_DAY;
}
