// A player's rating in one game, and what keeps it from being farmed.
#pragma once

#include "server/games/common/game.h"
#include "server/scores/glicko.h"

enum { RATING_RIVALS_NEEDED = 5 };

typedef struct {
    int64_t played;
    int64_t rating, deviation, volatility; // Glicko-2's three numbers, in millionths
    int64_t day;                           // of the last rated match
    int64_t rivals[RATING_RIVALS_NEEDED];  // the ids of the first different ones
} Rating;

// With the deviation grown for each day without a rated match.
Glicko rating_glicko(const Rating *rating, int32_t today);
void rating_update(Rating *own, int64_t rival, Glicko rivals_rating, Status outcome, int32_t today);

static inline bool rating_is_provisional(const Rating *rating)
{
    return !rating->rivals[RATING_RIVALS_NEEDED - 1];
}

// Matches from the queue that the player has left before its second move.
typedef struct {
    int64_t recent;  // one is forgiven each hour
    int64_t last_at; // in Unix seconds
} EarlyExits;

void early_exits_add(EarlyExits *exits, int64_t now);
// The seconds until the player may queue again, or 0.
int64_t early_exits_wait(const EarlyExits *exits, int64_t now);
