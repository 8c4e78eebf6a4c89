// The only writer of ratings. It rates both seats at once, from the ratings that the store holds.
#pragma once

#include "server/games/common/game.h"
#include "server/store/store.h"

typedef struct {
    int32_t game, day;
    int64_t players[2];
    Status outcomes[2];
} RatedResult;

// Part of a batch. It does nothing if the pair has had its matches for the day. An account that
// has been deleted counts as a newcomer.
void rated_result_write(const RatedResult *result, Store *store);
