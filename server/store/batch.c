#include "server/store/internal.h"

#define UPSERT_COUNTER                                               \
    "INSERT INTO counters (player, name, value) VALUES ($1, $2, $3)" \
    " ON CONFLICT (player, name) DO UPDATE SET value = "

static void change_counter(Sql *sql, const CounterChange *change)
{
    static const char *const statements[] = {
        [STORE_ADD] = UPSERT_COUNTER "counters.value + excluded.value",
        [STORE_KEEP_MAX] = UPSERT_COUNTER "excluded.value WHERE excluded.value > counters.value",
        [STORE_KEEP_MIN] = UPSERT_COUNTER "excluded.value WHERE excluded.value < counters.value",
        [STORE_SET] = UPSERT_COUNTER "excluded.value",
    };
    SQL_RUN(sql, statements[change->merge], SQL_INT(change->player), SQL_TEXT(change->name),
            SQL_INT(change->value));
}

StoreStatus store_apply(Store *store, const StoreBatch *batch)
{
    Sql *sql = store->sql;
    sql_begin(sql);
    SQL_RUN(sql, "UPDATE epochs SET last_batch = $1 WHERE id = $2 AND last_batch < $1 RETURNING id",
            SQL_INT(batch->number), SQL_INT(store->epoch));
    if (!sql_next_row(sql)) // it was applied before
        return store_end(store, STORE_OK);
    for (size_t i = 0; i < batch->counters.count; i++)
        change_counter(sql, (const CounterChange *)batch->counters.items + i);
    return store_end(store, STORE_OK);
}
