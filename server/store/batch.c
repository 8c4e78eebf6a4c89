#include <stdio.h>

#include "server/store/internal.h"

bool store_batch_begin(Store *store, int64_t number)
{
    sql_begin(store->sql);
    SQL_RUN(store->sql, "UPDATE epochs SET last_batch = $1 WHERE id = $2 AND last_batch < $1",
            SQL_INT(number), SQL_INT(store->epoch));
    return sql_changed(store->sql);
}

StoreStatus store_batch_player(Store *store, int64_t player, int64_t lease, int64_t finished)
{
    Sql *sql = store->sql;
    SQL_RUN(sql, "SELECT finished, bot, tenure, practiced, has_shared FROM players WHERE id = $1",
            SQL_INT(player));
    if (!sql_next_row(sql))
        return STORE_NOT_FOUND;
    if (lease != STORE_ANY_LEASE && lease != sql_int(sql, 2))
        return STORE_TAKEN;
    store->batch_player = player;
    store->batch_finished = sql_int(sql, 0);
    store->batch_practiced = sql_int(sql, 3);
    store->batch_has_shared = sql_int(sql, 4);
    store->batch_bot = sql_int(sql, 1);
    int64_t total = store->batch_finished + finished;
    if (finished)
        SQL_RUN(sql, "UPDATE players SET finished = $1 WHERE id = $2", SQL_INT(total),
                SQL_INT(player));
    if (finished && total > STORE_HISTORY_KEPT && store->batch_has_shared)
        replays_release(sql, player, total - STORE_HISTORY_KEPT);
    if (finished && total > STORE_HISTORY_KEPT)
        SQL_RUN(sql, "DELETE FROM finished_matches WHERE player = $1 AND number BETWEEN 1 AND $2",
                SQL_INT(player), SQL_INT(total - STORE_HISTORY_KEPT));
    return STORE_OK;
}

#define UPSERT_COUNTER                                               \
    "INSERT INTO counters (player, name, value) VALUES ($1, $2, $3)" \
    " ON CONFLICT (player, name) DO UPDATE SET value = "

void store_batch_counter(Store *store, const CounterChange *change)
{
    static const char *const statements[] = {
        [STORE_ADD] = UPSERT_COUNTER "counters.value + excluded.value",
        [STORE_KEEP_MAX] = UPSERT_COUNTER "excluded.value WHERE excluded.value > counters.value",
        [STORE_KEEP_MIN] = UPSERT_COUNTER "excluded.value WHERE excluded.value < counters.value",
        [STORE_SET] = UPSERT_COUNTER "excluded.value",
    };
    char numbered[64];
    const char *name = change->name;
    if (change->number) {
        SQL_RUN(store->sql,
                "DELETE FROM counters WHERE player = $1 AND name LIKE $2 || '%' AND value < $3",
                SQL_INT(store->batch_player), SQL_TEXT(name), SQL_INT(change->least_kept));
        snprintf(numbered, sizeof numbered, "%s%lld", name, (long long)change->number);
        name = numbered;
    }
    SQL_RUN(store->sql, statements[change->merge], SQL_INT(store->batch_player), SQL_TEXT(name),
            SQL_INT(change->value));
}

StoreStatus store_batch_end(Store *store)
{
    return store_end(store, STORE_OK);
}
