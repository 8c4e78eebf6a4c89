// Glickman's Glicko-2, with tau 0.5.
#pragma once

#include <stddef.h>

typedef struct {
    double rating, deviation, volatility;
} Glicko;

typedef struct {
    Glicko opponent;
    double score; // 1, 0.5 or 0
} GlickoResult;

#define GLICKO_NEWCOMER ((Glicko){1500, 350, 0.06})

// After one rating period with at least one result.
Glicko glicko_update(Glicko player, const GlickoResult *results, size_t count);
// After so many periods without one.
Glicko glicko_rest(Glicko player, double periods);
