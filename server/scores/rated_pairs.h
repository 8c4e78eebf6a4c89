// How often a player has been rated against each rival today.
#pragma once

#include "common/buffer.h"

enum { RATED_PAIR_A_DAY = 3 };

typedef struct {
    int64_t rival;
    int64_t tally; // the day and the count in one number, which only rises
} RatedPair;

// `pairs` holds RatedPair, ordered by rival.
int64_t rated_pairs_tally(const Buffer *pairs, int64_t rival);
void rated_pairs_set(Buffer *pairs, RatedPair pair);
int rated_pairs_count(const Buffer *pairs, int64_t rival, int32_t today);
// Also forgets other days.
void rated_pairs_add(Buffer *pairs, int64_t rival, int32_t today);
// The least tally of the same day.
int64_t rated_pairs_start_of_day(int64_t tally);
