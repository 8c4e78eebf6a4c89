#include <stdlib.h>

#include "common/likeness.h"
#include "server/store/internal.h"

#define SELECT_ACCOUNT                                                                 \
    "SELECT id, name, password_hash, bot, key_hash, lang, color, plain, node, tenure," \
    " watchable FROM players WHERE "

static StoreStatus take_account(Store *store, Account *account)
{
    Sql *sql = store->sql;
    if (!sql_next_row(sql))
        return store_end(store, STORE_NOT_FOUND);
    account->id = sql_int(sql, 0);
    SET_STRING(account->name, sql_text(sql, 1));
    SET_STRING(account->secrets.password_hash, sql_text(sql, 2));
    account->bot = sql_int(sql, 3);
    SET_STRING(account->secrets.key_hash, sql_text(sql, 4));
    SET_STRING(account->preferences.lang, sql_text(sql, 5));
    account->preferences.color = (uint8_t)sql_int(sql, 6);
    account->preferences.plain = (uint8_t)sql_int(sql, 7);
    account->node = sql_int(sql, 8);
    account->lease = sql_int(sql, 9);
    account->preferences.watchable = sql_int(sql, 10);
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

StoreStatus store_claim_account(Store *store, Account *account, int64_t released)
{
    Sql *sql = store->sql;
    if (account->node == store->epoch)
        return STORE_OK;
    sql_begin(sql);
    SQL_RUN(sql,
            "UPDATE players SET node = $1, tenure = tenure + 1 WHERE id = $2"
            " AND (tenure = $3 OR node NOT IN (SELECT id FROM nodes)) RETURNING tenure",
            SQL_INT(store->epoch), SQL_INT(account->id), SQL_INT(released));
    if (!sql_next_row(sql))
        return store_end(store, STORE_TAKEN);
    account->node = store->epoch;
    account->lease = sql_int(sql, 0);
    return store_end(store, STORE_OK);
}

#define SET_SECRETS "UPDATE players SET password_hash = $1, key_hash = $2 WHERE id = $3"
#define SECRETS_OF(secrets) SQL_TEXT((secrets)->password_hash), SQL_TEXT((secrets)->key_hash)

static StoreStatus try_set_secrets(Store *store, const Account *account, const Secrets *former)
{
    SQL_RUN(store->sql, SET_SECRETS " AND (password_hash, key_hash) IN (VALUES ($4, $5), ($1, $2))",
            SECRETS_OF(&account->secrets), SQL_INT(account->id), SECRETS_OF(former));
    return store_end(store, sql_changed(store->sql) ? STORE_OK : STORE_NOT_FOUND);
}

StoreStatus store_set_secrets(Store *store, const Account *account, const Secrets *former)
{
    RETURN_REPEATED(store, try_set_secrets(store, account, former));
}

static StoreStatus try_reset_account(Store *store, const Account *account)
{
    sql_begin(store->sql);
    SQL_RUN(store->sql, SET_SECRETS, SECRETS_OF(&account->secrets), SQL_INT(account->id));
    SQL_RUN(store->sql, "DELETE FROM tokens WHERE player = $1", SQL_INT(account->id));
    return store_end(store, STORE_OK);
}

StoreStatus store_reset_account(Store *store, const Account *account)
{
    RETURN_REPEATED(store, try_reset_account(store, account));
}

void store_batch_preferences(Store *store, const Preferences *preferences)
{
    SQL_RUN(store->sql,
            "UPDATE players SET lang = $1, color = $2, plain = $3, watchable = $4 WHERE id = $5",
            SQL_TEXT(preferences->lang), SQL_INT(preferences->color), SQL_INT(preferences->plain),
            SQL_INT(preferences->watchable), SQL_INT(store->batch_player));
}

// As one text, so that a full list costs one statement.
void store_batch_ignored(Store *store, const Buffer *ids)
{
    Buffer text = {0};
    BUFFER_EACH (ids, int64_t, id)
        buffer_printf(&text, "%lld ", (long long)*id);
    const char *list = buffer_string(&text);
    SQL_RUN(store->sql,
            "INSERT INTO ignored (player, ids) VALUES ($1, $2)"
            " ON CONFLICT (player) DO UPDATE SET ids = excluded.ids",
            SQL_INT(store->batch_player), SQL_TEXT(list));
    buffer_fini(&text);
}

StoreStatus store_read_ignored(Store *store, int64_t player, Buffer *ids)
{
    SQL_RUN(store->sql, "SELECT ids FROM ignored WHERE player = $1", SQL_INT(player));
    char *at = (char *)(sql_next_row(store->sql) ? sql_text(store->sql, 0) : "");
    for (int64_t id; (id = strtoll(at, &at, 10));)
        *BUFFER_PUSH(ids, int64_t) = id;
    return store_end(store, STORE_OK);
}

static StoreStatus try_delete_account(Store *store, int64_t player)
{
    static const char *const statements[] = {
        "DELETE FROM open_parts WHERE match IN (SELECT id FROM open_matches WHERE player = $1)",
        "DELETE FROM open_matches WHERE player = $1",
        "DELETE FROM finished_matches WHERE player = $1",
        "DELETE FROM set_aside WHERE player = $1",
        "DELETE FROM ignored WHERE player = $1",
        "DELETE FROM daily_attempts WHERE player = $1",
        "DELETE FROM tokens WHERE player = $1",
        "DELETE FROM counters WHERE player = $1",
        "DELETE FROM players WHERE id = $1",
    };
    sql_begin(store->sql);
    boards_remove_player(store->sql, player);
    replays_release(store->sql, player, INT64_MAX);
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        SQL_RUN(store->sql, statements[i], SQL_INT(player));
    return store_end(store, STORE_OK);
}

StoreStatus store_delete_account(Store *store, int64_t player)
{
    RETURN_REPEATED(store, try_delete_account(store, player));
}

static StoreStatus try_create_account(Store *store, const char *key, const Account *account)
{
    Sql *sql = store->sql;
    char *likeness = likeness_of(account->name);
    sql_begin(sql);
    SQL_RUN(sql,
            "DELETE FROM players WHERE id = $1 AND node = $2 AND NOT EXISTS (SELECT 1 FROM "
            "counters WHERE player = $1)"
            " AND NOT EXISTS (SELECT 1 FROM tokens WHERE player = $1)",
            SQL_INT(account->id), SQL_INT(store->epoch));
    SQL_RUN(sql,
            "INSERT INTO players (name, name_key, likeness, password_hash, key_hash, node, id)"
            " SELECT $1, $2, $3, $4, $5, $6, $7"
            " WHERE NOT EXISTS (SELECT 1 FROM players WHERE likeness = $3) ON CONFLICT DO NOTHING",
            SQL_TEXT(account->name), SQL_TEXT(key), SQL_TEXT(likeness),
            SECRETS_OF(&account->secrets), SQL_INT(store->epoch), SQL_INT(account->id));
    StoreStatus status = store_end(store, sql_changed(sql) ? STORE_OK : STORE_TAKEN);
    free(likeness);
    return status;
}

StoreStatus store_create_account(Store *store, const char *key, const Account *account)
{
    RETURN_REPEATED(store, try_create_account(store, key, account));
}

void accounts_fill_likenesses(Sql *sql)
{
    for (int64_t id = 0;;) {
        SQL_RUN(sql,
                "SELECT id, name FROM players WHERE likeness = '' AND id > $1 ORDER BY id LIMIT 1",
                SQL_INT(id));
        if (!sql_next_row(sql))
            return;
        id = sql_int(sql, 0);
        char *likeness = likeness_of(sql_text(sql, 1));
        SQL_RUN(sql, "UPDATE players SET likeness = $1 WHERE id = $2", SQL_TEXT(likeness),
                SQL_INT(id));
        free(likeness);
    }
}

static void read_counters(Sql *sql, int64_t player, CounterFn *on_counter, void *context)
{
    SQL_RUN(sql, "SELECT name, value FROM counters WHERE player = $1", SQL_INT(player));
    while (sql_next_row(sql))
        on_counter(context, sql_text(sql, 0), sql_int(sql, 1));
}

StoreStatus store_read_counters(Store *store, int64_t player, CounterFn *on_counter, void *context)
{
    read_counters(store->sql, player, on_counter, context);
    return store_end(store, STORE_OK);
}

void store_batch_read_counters(Store *store, CounterFn *on_counter, void *context)
{
    read_counters(store->sql, store->batch_player, on_counter, context);
}
