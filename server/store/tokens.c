#include "server/store/internal.h"

static StoreStatus try_add_token(Store *store, int64_t player, const char *hash, int most,
                                 StoredToken *token)
{
    Sql *sql = store->sql;
    sql_begin(sql);
    SQL_RUN(sql, "SELECT number FROM tokens WHERE player = $1 AND hash = $2", SQL_INT(player),
            SQL_TEXT(hash));
    if (sql_next_row(sql)) { // from an earlier try
        token->number = sql_int(sql, 0);
        return store_end(store, STORE_OK);
    }
    SQL_RUN(sql, "SELECT count(*) FROM tokens WHERE player = $1", SQL_INT(player));
    if (sql_next_row(sql) && sql_int(sql, 0) >= most)
        return store_end(store, STORE_TAKEN);
    SQL_RUN(sql, "UPDATE players SET bot = 1 WHERE id = $1 AND bot = 0", SQL_INT(player));
    if (sql_changed(sql))
        boards_move_to_bots(sql, player);
    SQL_RUN(sql, "INSERT INTO tokens (player, hash, made_at) VALUES ($1, $2, $3) RETURNING number",
            SQL_INT(player), SQL_TEXT(hash), SQL_INT(token->made_at));
    token->number = sql_next_row(sql) ? sql_int(sql, 0) : 0;
    return store_end(store, STORE_OK);
}

StoreStatus store_add_token(Store *store, int64_t player, const char *hash, int most,
                            StoredToken *token)
{
    RETURN_REPEATED(store, try_add_token(store, player, hash, most, token));
}

StoreStatus store_check_token(Store *store, int64_t player, const char *hash)
{
    SQL_RUN(store->sql, "SELECT 1 FROM tokens WHERE player = $1 AND hash = $2", SQL_INT(player),
            SQL_TEXT(hash));
    return store_end(store, sql_next_row(store->sql) ? STORE_OK : STORE_NOT_FOUND);
}

StoreStatus store_read_tokens(Store *store, int64_t player, Buffer *tokens)
{
    Sql *sql = store->sql;
    SQL_RUN(sql, "SELECT number, made_at FROM tokens WHERE player = $1 ORDER BY number",
            SQL_INT(player));
    while (sql_next_row(sql))
        *BUFFER_PUSH(tokens, StoredToken) = (StoredToken){sql_int(sql, 0), sql_int(sql, 1)};
    return store_end(store, STORE_OK);
}

static StoreStatus try_revoke_token(Store *store, int64_t player, int64_t number, bool *found)
{
    SQL_RUN(store->sql, "DELETE FROM tokens WHERE player = $1 AND number = $2", SQL_INT(player),
            SQL_INT(number));
    *found |= sql_changed(store->sql);
    return store_end(store, *found ? STORE_OK : STORE_NOT_FOUND);
}

StoreStatus store_revoke_token(Store *store, int64_t player, int64_t number)
{
    bool found = false;
    RETURN_REPEATED(store, try_revoke_token(store, player, number, &found));
}
