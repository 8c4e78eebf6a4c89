#include "server/store/internal.h"

StoreStatus store_read_challenge(Store *store, int64_t day, const char *game, OpenMatchFn *on_text,
                                 void *context)
{
    Sql *sql = store->sql;
    SQL_RUN(sql, "SELECT record, part FROM daily_challenges WHERE day = $1 AND game = $2",
            SQL_INT(day), SQL_TEXT(game));
    if (!sql_next_row(sql))
        return store_end(store, STORE_NOT_FOUND);
    on_text(context, 0, false, sql_text(sql, 0));
    on_text(context, 0, true, sql_text(sql, 1));
    return store_end(store, STORE_OK);
}

StoreStatus store_add_challenge(Store *store, int64_t day, const char *game, const char *record,
                                const char *part)
{
    SQL_RUN(store->sql,
            "INSERT INTO daily_challenges (day, game, record, part) VALUES ($1, $2, $3, $4)"
            " ON CONFLICT DO NOTHING",
            SQL_INT(day), SQL_TEXT(game), SQL_TEXT(record), SQL_TEXT(part));
    return store_end(store, STORE_OK);
}

void store_batch_daily(Store *store, const DailyAttempt *attempt)
{
    SQL_RUN(store->sql,
            "INSERT INTO daily_attempts (player, game, day, streak, finished, won, measure)"
            " VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (player, game, day) DO UPDATE"
            " SET finished = excluded.finished, won = excluded.won, measure = excluded.measure",
            SQL_INT(store->batch_player), SQL_TEXT(attempt->game), SQL_INT(attempt->day),
            SQL_INT(attempt->streak), SQL_INT(attempt->finished), SQL_INT(attempt->won),
            SQL_INT(attempt->measure));
    if (attempt->finished)
        SQL_RUN(store->sql,
                "INSERT INTO daily_results (day, game, won, measure, players) VALUES ($1, $2, $3, "
                "$4, 1)"
                " ON CONFLICT (day, game, won, measure) DO UPDATE SET players = "
                "daily_results.players + 1",
                SQL_INT(attempt->day), SQL_TEXT(attempt->game), SQL_INT(attempt->won),
                SQL_INT(attempt->measure));
}

StoreStatus store_read_attempt(Store *store, int64_t player, const char *game, int64_t day,
                               DailyAttempt *attempt)
{
    Sql *sql = store->sql;
    SQL_RUN(sql,
            "SELECT day, streak, finished, won, measure FROM daily_attempts"
            " WHERE player = $1 AND game = $2 AND day <= $3 ORDER BY day DESC LIMIT 1",
            SQL_INT(player), SQL_TEXT(game), SQL_INT(day));
    if (!sql_next_row(sql))
        return store_end(store, STORE_NOT_FOUND);
    *attempt = (DailyAttempt){sql_int(sql, 0),      game,
                              sql_int(sql, 1),      sql_int(sql, 2) != 0,
                              sql_int(sql, 3) != 0, (int32_t)sql_int(sql, 4)};
    return store_end(store, STORE_OK);
}

StoreStatus store_read_daily(Store *store, int64_t day, const char *game, bool closed,
                             Buffer *results)
{
    Sql *sql = store->sql;
    SQL_RUN(
        sql,
        "SELECT won, measure, sum(players) FROM (SELECT won, measure, players FROM daily_results"
        " WHERE day = $1 AND game = $2 UNION ALL SELECT 0, 0, 1 FROM daily_attempts"
        " WHERE day = $1 AND game = $2 AND finished = 0 AND $3 = 1) results GROUP BY won, measure",
        SQL_INT(day), SQL_TEXT(game), SQL_INT(closed));
    while (sql_next_row(sql))
        *BUFFER_PUSH(results, DailyResult) =
            (DailyResult){sql_int(sql, 0) != 0, (int32_t)sql_int(sql, 1), sql_int(sql, 2)};
    return store_end(store, STORE_OK);
}
