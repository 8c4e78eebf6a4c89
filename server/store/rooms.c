#include "server/store/internal.h"

void store_batch_room(Store *store, const char *code, const char *record)
{
    store->batch_player = STORE_ROOMS_PLAYER;
    SQL_RUN(store->sql,
            "INSERT INTO rooms (code, record) VALUES ($1, $2)"
            " ON CONFLICT (code) DO UPDATE SET record = excluded.record",
            SQL_TEXT(code), SQL_TEXT(record));
}

void store_batch_close_room(Store *store, const char *code)
{
    SQL_RUN(store->sql, "DELETE FROM rooms WHERE code = $1", SQL_TEXT(code));
}

StoreStatus store_read_rooms(Store *store, Buffer *texts)
{
    sql_run(store->sql, "SELECT code, record FROM rooms", NULL, 0);
    while (sql_next_row(store->sql))
        for (int column = 0; column < 2; column++)
            buffer_append(texts, sql_text(store->sql, column),
                          strlen(sql_text(store->sql, column)) + 1);
    return store_end(store, STORE_OK);
}

void store_batch_guest(Store *store, int64_t id)
{
    store->batch_player = id;
    SQL_RUN(store->sql, "INSERT INTO kept_guests (id) VALUES ($1) ON CONFLICT DO NOTHING",
            SQL_INT(id));
}

// Not one whose sign-up went through as the server stopped: that account has all that it had.
#define GUESTS \
    "(SELECT id FROM kept_guests g WHERE NOT EXISTS (SELECT 1 FROM players WHERE id = g.id))"

StoreStatus store_read_guests(Store *store, Buffer *ids)
{
    sql_run(store->sql, "SELECT id FROM " GUESTS " guests", NULL, 0);
    while (sql_next_row(store->sql))
        *BUFFER_PUSH(ids, int64_t) = sql_int(store->sql, 0);
    return store_end(store, STORE_OK);
}

void guests_forget(Sql *sql)
{
    static const char *const statements[] = {
        "DELETE FROM open_parts WHERE match IN (SELECT id FROM open_matches WHERE player IN " GUESTS
        ")",
        "DELETE FROM open_matches WHERE player IN " GUESTS,
        "DELETE FROM counters WHERE player IN " GUESTS,
        "DELETE FROM ignored WHERE player IN " GUESTS, "DELETE FROM kept_guests"};
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        sql_run(sql, statements[i], NULL, 0);
}

StoreStatus store_forget_guests(Store *store)
{
    sql_begin(store->sql);
    guests_forget(store->sql);
    return store_end(store, STORE_OK);
}

void rooms_forget_matches(Sql *sql)
{
    SQL_RUN(sql,
            "DELETE FROM open_parts WHERE match IN (SELECT id FROM open_matches WHERE player = $1)",
            SQL_INT(STORE_ROOMS_PLAYER));
    SQL_RUN(sql, "DELETE FROM open_matches WHERE player = $1", SQL_INT(STORE_ROOMS_PLAYER));
}
