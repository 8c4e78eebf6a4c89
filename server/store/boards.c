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

static void write_score(Sql *sql, const char *board, int64_t player, int64_t score)
{
    int64_t former;
    if (read_score(sql, board, player, &former))
        count_score(sql, board, former, -1);
    count_score(sql, board, score, 1);
    SQL_RUN(sql,
            "INSERT INTO scores (player, board, score) VALUES ($1, $2, $3)"
            " ON CONFLICT (player, board) DO UPDATE SET score = excluded.score",
            SQL_INT(player), SQL_TEXT(board), SQL_INT(score));
}

void store_batch_score(Store *store, const char *board, int64_t score)
{
    char room[64];
    write_score(store->sql, twin(board, store->batch_bot, &room), store->batch_player, score);
}

StoreStatus store_read_scores(Store *store, int64_t after, Buffer *scores)
{
    Sql *sql = store->sql;
    SQL_RUN(sql,
            "SELECT player, board, score FROM scores WHERE player IN (SELECT DISTINCT player"
            " FROM scores WHERE player > $1 ORDER BY player LIMIT 32) ORDER BY player",
            SQL_INT(after));
    while (sql_next_row(sql)) {
        StoredScore *stored = BUFFER_PUSH(scores, StoredScore);
        stored->player = sql_int(sql, 0);
        SET_STRING(stored->board, sql_text(sql, 1));
        stored->score = stored->new_score = sql_int(sql, 2);
    }
    return store_end(store, STORE_OK);
}

StoreStatus store_replace_scores(Store *store, const Buffer *scores)
{
    bool begun = false;
    BUFFER_EACH (scores, StoredScore, stored) {
        if (stored->new_score == stored->score)
            continue;
        if (!begun)
            sql_begin(store->sql);
        begun = true;
        int64_t present;
        if (read_score(store->sql, stored->board, stored->player, &present) &&
            present == stored->score)
            write_score(store->sql, stored->board, stored->player, stored->new_score);
    }
    return store_end(store, STORE_OK);
}

StoreStatus store_read_rescored_day(Store *store, int64_t *day)
{
    *day =
        sql_ask(store->sql, "SELECT CAST(value AS BIGINT) FROM settings WHERE name = 'rescored'");
    return store_end(store, STORE_OK);
}

StoreStatus store_set_rescored_day(Store *store, int64_t day)
{
    char text[24];
    snprintf(text, sizeof text, "%lld", (long long)day);
    SQL_RUN(store->sql,
            "INSERT INTO settings (name, value) VALUES ('rescored', $1)"
            " ON CONFLICT (name) DO UPDATE SET value = excluded.value",
            SQL_TEXT(text));
    return store_end(store, STORE_OK);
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

StoreStatus store_read_board(Store *store, const BoardQuery *query, Board *board)
{
    Sql *sql = store->sql;
    char room[64];
    const char *name = twin(query->name, query->bots, &room);
    *board = (Board){.players = players_above(sql, name, INT64_MIN)};
    if (read_score(sql, name, query->player, &board->own.score))
        board->own.rank = players_above(sql, name, board->own.score) + 1;
    SQL_RUN(sql,
            "SELECT score, name FROM (SELECT score, player FROM scores WHERE board = $1"
            " ORDER BY score DESC, player LIMIT $2 OFFSET $3) places JOIN players ON id = player"
            " ORDER BY score DESC, player",
            SQL_TEXT(name), SQL_INT(MIN(query->count, (int32_t)COUNT_OF(board->best))),
            SQL_INT(query->skipped));
    while (sql_next_row(sql)) {
        Placing *placing = &board->best[board->count++];
        placing->score = sql_int(sql, 0);
        SET_STRING(placing->name, sql_text(sql, 1));
    }
    Placing *best = board->best;
    if (board->count) // it may share its rank with places that were skipped
        best->rank = query->skipped ? players_above(sql, name, best->score) + 1 : 1;
    for (int i = 1; i < board->count; i++)
        best[i].rank =
            best[i].score == best[i - 1].score ? best[i - 1].rank : query->skipped + i + 1;
    return store_end(store, STORE_OK);
}
