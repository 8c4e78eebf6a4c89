#include <stdio.h>

#include "server/store/internal.h"

#define BOTS ".bots"

// Each board has a twin for bots.
static const char *twin(const char *name, bool bots, char (*room)[64])
{
    snprintf(*room, sizeof *room, "%s%s", name, bots ? BOTS : "");
    return *room;
}

static void count_score(Sql *sql, const char *board, int64_t score, int64_t change)
{
    SQL_RUN(sql,
            "INSERT INTO score_counts (board, score, players) VALUES ($1, $2, $3)"
            " ON CONFLICT (board, score) DO UPDATE SET players = score_counts.players + "
            "excluded.players",
            SQL_TEXT(board), SQL_INT(score), SQL_INT(change));
}

static bool read_score(Sql *sql, const char *board, int64_t player, int64_t *score)
{
    SQL_RUN(sql, "SELECT score FROM scores WHERE player = $1 AND board = $2", SQL_INT(player),
            SQL_TEXT(board));
    bool found = sql_next_row(sql);
    *score = found ? sql_int(sql, 0) : 0;
    return found;
}

void store_batch_score(Store *store, const char *board, int64_t score)
{
    Sql *sql = store->sql;
    char room[64];
    board = twin(board, store->batch_bot, &room);
    int64_t former;
    if (read_score(sql, board, store->batch_player, &former))
        count_score(sql, board, former, -1);
    count_score(sql, board, score, 1);
    SQL_RUN(sql,
            "INSERT INTO scores (player, board, score) VALUES ($1, $2, $3)"
            " ON CONFLICT (player, board) DO UPDATE SET score = excluded.score",
            SQL_INT(store->batch_player), SQL_TEXT(board), SQL_INT(score));
}

static void uncount(Sql *sql, int64_t player)
{
    SQL_RUN(sql,
            "UPDATE score_counts SET players = players - 1"
            " WHERE (board, score) IN (SELECT board, score FROM scores WHERE player = $1)",
            SQL_INT(player));
}

void boards_move_to_bots(Sql *sql, int64_t player)
{
    uncount(sql, player);
    SQL_RUN(sql, "UPDATE scores SET board = board || '" BOTS "' WHERE player = $1",
            SQL_INT(player));
    SQL_RUN(sql,
            "INSERT INTO score_counts SELECT board, score, 1 FROM scores WHERE player = $1"
            " ON CONFLICT (board, score) DO UPDATE SET players = score_counts.players + 1",
            SQL_INT(player));
}

void boards_remove_player(Sql *sql, int64_t player)
{
    uncount(sql, player);
    SQL_RUN(sql, "DELETE FROM scores WHERE player = $1", SQL_INT(player));
}

static int64_t players_above(Sql *sql, const char *board, int64_t score)
{
    SQL_RUN(sql, "SELECT sum(players) FROM score_counts WHERE board = $1 AND score > $2",
            SQL_TEXT(board), SQL_INT(score));
    return sql_next_row(sql) ? sql_int(sql, 0) : 0;
}

StoreStatus store_read_board(Store *store, const char *name, bool bots, int32_t count,
                             int64_t player, Board *board)
{
    Sql *sql = store->sql;
    char room[64];
    name = twin(name, bots, &room);
    *board = (Board){.players = players_above(sql, name, INT64_MIN)};
    if (read_score(sql, name, player, &board->own.score))
        board->own.rank = players_above(sql, name, board->own.score) + 1;
    SQL_RUN(
        sql,
        "SELECT score, (SELECT name FROM players WHERE id = player) FROM scores WHERE board = $1"
        " ORDER BY score DESC, player LIMIT $2",
        SQL_TEXT(name), SQL_INT(MIN(count, (int32_t)COUNT_OF(board->best))));
    while (sql_next_row(sql)) {
        Placing *placing = &board->best[board->count++];
        placing->score = sql_int(sql, 0);
        bool tied = board->count > 1 && placing[-1].score == placing->score;
        placing->rank = tied ? placing[-1].rank : board->count;
        SET_STRING(placing->name, sql_text(sql, 1));
    }
    return store_end(store, STORE_OK);
}

void store_batch_daily(Store *store, const DailyResult *result)
{
    SQL_RUN(
        store->sql,
        "INSERT INTO daily_results (day, game, won, measure, players) VALUES ($1, $2, $3, $4, $5)"
        " ON CONFLICT (day, game, won, measure) DO UPDATE SET players = daily_results.players + "
        "excluded.players",
        SQL_INT(result->day), SQL_TEXT(result->game), SQL_INT(result->won),
        SQL_INT(result->measure), SQL_INT(result->players));
}

StoreStatus store_read_daily(Store *store, int64_t day, const char *game, Buffer *results)
{
    Sql *sql = store->sql;
    SQL_RUN(sql, "SELECT won, measure, players FROM daily_results WHERE day = $1 AND game = $2",
            SQL_INT(day), SQL_TEXT(game));
    while (sql_next_row(sql))
        *BUFFER_PUSH(results, DailyResult) = (DailyResult){
            day, game, sql_int(sql, 0) != 0, (int32_t)sql_int(sql, 1), sql_int(sql, 2)};
    return store_end(store, STORE_OK);
}
