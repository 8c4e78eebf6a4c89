#include "server/store/internal.h"

StoreStatus store_find_account(Store *store, const char *key, Account *account)
{
    Sql *sql = store->sql;
    SQL_RUN(sql, "SELECT id, name, password_hash FROM players WHERE name_key = $1", SQL_TEXT(key));
    if (!sql_next_row(sql))
        return store_end(store, STORE_NOT_FOUND);
    account->id = sql_int(sql, 0);
    SET_STRING(account->name, sql_text(sql, 1));
    SET_STRING(account->password_hash, sql_text(sql, 2));
    return store_end(store, STORE_OK);
}

StoreStatus store_create_account(Store *store, const char *key, Account *account)
{
    Sql *sql = store->sql;
    sql_begin(sql);
    SQL_RUN(sql,
            "INSERT INTO players (name, name_key, password_hash) VALUES ($1, $2, $3)"
            " ON CONFLICT DO NOTHING RETURNING id",
            SQL_TEXT(account->name), SQL_TEXT(key), SQL_TEXT(account->password_hash));
    if (!sql_next_row(sql))
        return store_end(store, STORE_TAKEN);
    account->id = sql_int(sql, 0);
    return store_end(store, STORE_OK);
}

StoreStatus store_read_counters(Store *store, int64_t player, CounterFn *on_counter, void *context)
{
    Sql *sql = store->sql;
    SQL_RUN(sql, "SELECT name, value FROM counters WHERE player = $1", SQL_INT(player));
    while (sql_next_row(sql))
        on_counter(context, sql_text(sql, 0), sql_int(sql, 1));
    return store_end(store, STORE_OK);
}
