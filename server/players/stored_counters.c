#include "server/players/stored_counters.h"

#include "server/scores/ranking.h"

bool stored_counters_read(StoredCounters *stored, Store *store, int64_t player)
{
    *stored = (StoredCounters){player};
    if (store_batch_player(store, player, STORE_ANY_LEASE, 0) != STORE_OK)
        return false;
    store_batch_read_counters(store, counters_set_named, &stored->now);
    counters_diff(&stored->now, &stored->before, NULL);
    return true;
}

void stored_counters_write(StoredCounters *stored, Store *store, int32_t today)
{
    if (store_batch_player(store, stored->player, STORE_ANY_LEASE, 0) != STORE_OK)
        return;
    Buffer scores = {0}, changes = {0};
    ranking_diff(&stored->now, &stored->before, today, &scores);
    counters_diff(&stored->now, &stored->before, &changes);
    BUFFER_EACH (&changes, CounterChange, change)
        store_batch_counter(store, change);
    BUFFER_EACH (&scores, ScoreChange, change)
        store_batch_score(store, change->board.text, change->score);
    buffer_fini(&scores);
    buffer_fini(&changes);
}

void stored_counters_fini(StoredCounters *stored)
{
    counters_fini(&stored->now);
    counters_fini(&stored->before);
}
