// The search for baseball's best guess. Any thread may call it.
#pragma once

#include "server/games/baseball/baseball.h"

typedef struct {
    int32_t left; // secrets that fit
    char best[BASEBALL_MOST_DIGITS + 1];
} Finding;

typedef bool FitsFn(const char *number, const void *known);

// For three digits without 0, a search of whole strategies; otherwise the most telling of a sample
// of the secrets that fit. Without `with_best` it only counts.
Finding baseball_search(BaseballOptions options, int tries_made, FitsFn *fits, const void *known,
                        bool with_best);

// Whether the best guess may differ from that of a try earlier, with the same secrets left.
bool baseball_search_counts_tries(BaseballOptions options, int tries_made);
