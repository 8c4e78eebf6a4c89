#include <sodium.h>
#include <stdlib.h>

#include "server/store/internal.h"

static bool read_secret(Store *store)
{
    Sql *sql = store->sql;
    Key *secret = &store->secret;
    char hex[sizeof *secret * 2 + 1];
    randombytes_buf(secret, sizeof *secret);
    sodium_bin2hex(hex, sizeof hex, secret->bytes, sizeof *secret);
    SQL_RUN(sql, "INSERT INTO settings (name, value) VALUES ('secret', $1) ON CONFLICT DO NOTHING",
            SQL_TEXT(hex));
    sql_run(sql, "SELECT value FROM settings WHERE name = 'secret'", NULL, 0);
    return sql_next_row(sql) && random_key_from_hex(sql_text(sql, 0), secret);
}

static bool begin_epoch(Store *store)
{
    Sql *sql = store->sql;
    sql_begin(sql);
    if (!read_secret(store))
        sql_fail(sql, "it is damaged; restore a backup");
    accounts_fill_likenesses(sql);
    store->epoch = sql_ask(sql, "INSERT INTO epochs (last_batch) VALUES (0) RETURNING id");
    return sql_end(sql);
}

Store *store_open(const char *location, Buffer *error)
{
    Store store = {.sql = sql_open(location, error)};
    if (!store.sql)
        return NULL;
    if (sql_migrate(store.sql, schema_steps, schema_step_count) && begin_epoch(&store)) {
        store.location = memory_string(location);
        return memory_copy(&store, sizeof store);
    }
    buffer_append_string(error, sql_error(store.sql));
    sql_close(store.sql);
    return NULL;
}

void store_close(Store *store)
{
    sql_close(store->sql);
    free(store->location);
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

const Key *store_secret(const Store *store)
{
    return &store->secret;
}
