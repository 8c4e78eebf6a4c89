#include <poll.h>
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

// At random, since the next in order may have been used already, after a backup that has now been
// restored. The names of matches and the ids of players are made from it.
int64_t epoch_create(Sql *sql)
{
    enum { MOST_TRIES = 1000 };
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        int64_t epoch = 1 + (int64_t)randombytes_uniform(STORE_LAST_EPOCH);
        SQL_RUN(sql, "INSERT INTO epochs (id, last_batch) VALUES ($1, 0) ON CONFLICT DO NOTHING",
                SQL_INT(epoch));
        if (sql_changed(sql))
            return epoch;
    }
    sql_fail(sql, "it has been opened a million times");
    return 0;
}

static bool begin_epoch(Store *store)
{
    Sql *sql = store->sql;
    sql_begin(sql);
    if (!read_secret(store))
        sql_fail(sql, "it is damaged; restore a backup");
    accounts_fill_likenesses(sql);
    store->epoch = epoch_create(sql);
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

bool store_should_repeat(Store *store, Repeat *repeat, StoreStatus status)
{
    enum { MOST_MS = 5000, PAUSE_MS = 150 };
    store->unsure = status == STORE_FAILED && (repeat->give_up_at || sql_is_unsure(store->sql));
    if (store->unsure && !repeat->give_up_at)
        repeat->give_up_at = sql_now_ms() + MOST_MS;
    if (!store->unsure || sql_now_ms() >= repeat->give_up_at)
        return false;
    poll(NULL, 0, PAUSE_MS);
    return true;
}

bool store_is_unsure(const Store *store)
{
    return store->unsure;
}

int64_t store_epoch(const Store *store)
{
    return store->epoch;
}

const Key *store_secret(const Store *store)
{
    return &store->secret;
}
