#include <stdlib.h>

#include "server/store/internal.h"

Store *store_open(const char *path, Buffer *error)
{
    Sql *sql = sql_open(path, error);
    if (!sql)
        return NULL;
    Store store = {.sql = sql};
    if (sql_migrate(sql, schema_steps, schema_step_count)) {
        sql_begin(sql);
        sql_run(sql, "INSERT INTO epochs (last_batch) VALUES (0) RETURNING id", NULL, 0);
        store.epoch = sql_next_row(sql) ? sql_int(sql, 0) : 0;
        if (sql_end(sql))
            return memory_copy(&store, sizeof store);
    }
    buffer_append_string(error, sql_error(sql));
    sql_close(sql);
    return NULL;
}

void store_close(Store *store)
{
    sql_close(store->sql);
    free(store);
}

const char *store_error(const Store *store)
{
    return sql_error(store->sql);
}

int64_t store_epoch(const Store *store)
{
    return store->epoch;
}
