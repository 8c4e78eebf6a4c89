#include "server/store/internal.h"

#define SELECT_ACCOUNT "SELECT id, name, password_hash, bot FROM players WHERE "

static StoreStatus take_account(Store *store, Account *account)
{
    Sql *sql = store->sql;
    if (!sql_next_row(sql))
        return store_end(store, STORE_NOT_FOUND);
    account->id = sql_int(sql, 0);
    SET_STRING(account->name, sql_text(sql, 1));
    SET_STRING(account->password_hash, sql_text(sql, 2));
    account->bot = sql_int(sql, 3);
    return store_end(store, STORE_OK);
}

StoreStatus store_find_account(Store *store, const char *key, Account *account)
{
    SQL_RUN(store->sql, SELECT_ACCOUNT "name_key = $1", SQL_TEXT(key));
    return take_account(store, account);
}

StoreStatus store_read_account(Store *store, int64_t player, Account *account)
{
    SQL_RUN(store->sql, SELECT_ACCOUNT "id = $1", SQL_INT(player));
    return take_account(store, account);
}

StoreStatus store_set_password(Store *store, const Account *account)
{
    SQL_RUN(store->sql, "UPDATE players SET password_hash = $1 WHERE id = $2",
            SQL_TEXT(account->password_hash), SQL_INT(account->id));
    return store_end(store, STORE_OK);
}

StoreStatus store_delete_account(Store *store, int64_t player)
{
    static const char *const statements[] = {
        "DELETE FROM open_parts WHERE match IN (SELECT id FROM open_matches WHERE player = $1)",
        "DELETE FROM open_matches WHERE player = $1",
        "DELETE FROM finished_matches WHERE player = $1",
        "DELETE FROM set_aside WHERE player = $1",
        "DELETE FROM tokens WHERE player = $1",
        "DELETE FROM counters WHERE player = $1",
        "DELETE FROM players WHERE id = $1",
    };
    sql_begin(store->sql);
    boards_remove_player(store->sql, player);
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        SQL_RUN(store->sql, statements[i], SQL_INT(player));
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
