// Changes a player's counters from what the store holds, rather than from what any node remembers.
// All of this is part of a batch, on the store's thread.
#pragma once

#include "server/scores/counters.h"

typedef struct {
    int64_t player;
    Counters now, before;
} StoredCounters;

// False if there is no such account. Either way it needs stored_counters_fini().
bool stored_counters_read(StoredCounters *stored, Store *store, int64_t player);
// Writes what has changed in `now`, and the scores that follow from it.
void stored_counters_write(StoredCounters *stored, Store *store, int32_t today);
void stored_counters_fini(StoredCounters *stored);
