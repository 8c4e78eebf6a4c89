#include <assert.h>

#include "server/store/internal.h"

#define FINISHED_COLUMNS "id, game, mode, outcome, measure, ended_at, day, hinted"

void store_batch_open_match(Store *store, int64_t match, const char *record, int64_t turn,
                            const char *part)
{
    SQL_RUN(store->sql,
            "INSERT INTO open_matches (id, player, record) VALUES ($1, $2, $3)"
            " ON CONFLICT (id) DO UPDATE SET record = excluded.record",
            SQL_INT(match), SQL_INT(store->batch_player), SQL_TEXT(record));
    store_batch_part(store, match, turn, part);
}

void store_batch_part(Store *store, int64_t match, int64_t turn, const char *part)
{
    SQL_RUN(store->sql,
            "INSERT INTO open_parts (match, turn, part) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            SQL_INT(match), SQL_INT(turn), SQL_TEXT(part));
}

void store_batch_close_match(Store *store, int64_t match)
{
    SQL_RUN(store->sql, "DELETE FROM open_matches WHERE id = $1", SQL_INT(match));
    SQL_RUN(store->sql, "DELETE FROM open_parts WHERE match = $1", SQL_INT(match));
}

bool store_batch_has_match(Store *store, int64_t match, int32_t seat)
{
    SQL_RUN(store->sql,
            "SELECT 1 FROM open_matches WHERE id = $1 AND player <> 0 UNION ALL SELECT 1 FROM "
            "finished_matches "
            "WHERE id = $2",
            SQL_INT(match), SQL_INT(match * STORE_MOST_SEATS + seat));
    return sql_next_row(store->sql);
}

bool store_batch_needs_replay(Store *store, int64_t match)
{
    SQL_RUN(store->sql, "SELECT 1 FROM shared_replays WHERE match = $1", SQL_INT(match));
    return !sql_next_row(store->sql);
}

void store_batch_replay(Store *store, int64_t match, const char *record)
{
    SQL_RUN(store->sql, "INSERT INTO shared_replays (match, record) VALUES ($1, $2)",
            SQL_INT(match), SQL_TEXT(record));
}

void replays_release(Sql *sql, int64_t player, int64_t last_number)
{
    static_assert(STORE_MOST_SEATS == 8, "the statement has it");
    SQL_RUN(sql,
            "DELETE FROM shared_replays WHERE match IN (SELECT id / 8 FROM finished_matches own"
            " WHERE player = $1 AND number BETWEEN 1 AND $2 AND NOT EXISTS (SELECT 1 FROM"
            " finished_matches WHERE id BETWEEN own.id / 8 * 8 AND own.id / 8 * 8 + 7 AND id <> "
            "own.id))",
            SQL_INT(player), SQL_INT(last_number));
}

// Returns the match's number.
static int64_t count_practice(Store *store)
{
    int64_t count = ++store->batch_practiced;
    SQL_RUN(store->sql, "UPDATE players SET practiced = $1 WHERE id = $2", SQL_INT(count),
            SQL_INT(store->batch_player));
    SQL_RUN(store->sql,
            "DELETE FROM finished_matches WHERE player = $1 AND number BETWEEN $2 AND -1",
            SQL_INT(store->batch_player), SQL_INT(STORE_HISTORY_KEPT - count));
    return -count;
}

void store_batch_finished(Store *store, const FinishedMatch *match)
{
    if (match->shared && !store->batch_has_shared)
        SQL_RUN(store->sql, "UPDATE players SET has_shared = 1 WHERE id = $1",
                SQL_INT(store->batch_player));
    store->batch_has_shared |= match->shared;
    int64_t number = match->practice ? count_practice(store) : ++store->batch_finished;
    SQL_RUN(store->sql,
            "INSERT INTO finished_matches (" FINISHED_COLUMNS ", record, player, number, sequence)"
            " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) ON CONFLICT DO NOTHING",
            SQL_INT(match->match * STORE_MOST_SEATS + match->seat), SQL_TEXT(match->game),
            SQL_TEXT(match->mode), SQL_TEXT(match->outcome), SQL_INT(match->measure),
            SQL_INT(match->ended_at), SQL_INT(match->day), SQL_INT(match->hinted),
            SQL_TEXT(match->record), SQL_INT(store->batch_player), SQL_INT(number),
            SQL_INT(store->batch_finished + store->batch_practiced));
}

StoreStatus store_read_open_match(Store *store, int64_t player, int64_t after, OpenMatchFn *on_text,
                                  void *context)
{
    Sql *sql = store->sql;
    SQL_RUN(sql,
            "WITH one AS (SELECT id, record FROM open_matches WHERE player = $1 AND id > $2"
            "  ORDER BY id LIMIT 1)"
            " SELECT id, -1 AS turn, record FROM one UNION ALL"
            " SELECT id, turn, part FROM one JOIN open_parts ON match = id ORDER BY turn",
            SQL_INT(player), SQL_INT(after));
    bool found = false;
    for (; sql_next_row(sql); found = true)
        on_text(context, sql_int(sql, 0), sql_int(sql, 1) >= 0, sql_text(sql, 2));
    return store_end(store, found ? STORE_OK : STORE_NOT_FOUND);
}

StoreStatus store_set_aside(Store *store, int64_t match)
{
    sql_begin(store->sql);
    SQL_RUN(
        store->sql,
        "INSERT INTO set_aside (match, player, text)"
        " SELECT id, player, record FROM open_matches WHERE id = $1 UNION ALL"
        " SELECT id, player, part FROM open_matches JOIN open_parts ON match = id WHERE id = $1",
        SQL_INT(match));
    store_batch_close_match(store, match);
    return store_end(store, STORE_OK);
}

static bool deliver_finished(Sql *sql, bool with_records, FinishedFn *on_match, void *context)
{
    bool any = false;
    for (; sql_next_row(sql); any = true)
        on_match(context, &(FinishedMatch){
                              .match = sql_int(sql, 0) / STORE_MOST_SEATS,
                              .seat = (int32_t)(sql_int(sql, 0) % STORE_MOST_SEATS),
                              .game = sql_text(sql, 1),
                              .mode = sql_text(sql, 2),
                              .outcome = sql_text(sql, 3),
                              .measure = sql_int(sql, 4),
                              .ended_at = sql_int(sql, 5),
                              .day = sql_int(sql, 6),
                              .hinted = sql_int(sql, 7) != 0,
                              .record = with_records ? sql_text(sql, 8) : NULL,
                          });
    return any;
}

StoreStatus store_read_history(Store *store, int64_t player, FinishedFn *on_match, void *context)
{
    SQL_RUN(store->sql,
            "SELECT " FINISHED_COLUMNS " FROM finished_matches WHERE player = $1"
            " ORDER BY coalesce(nullif(sequence, 0), number) DESC",
            SQL_INT(player));
    deliver_finished(store->sql, false, on_match, context);
    return store_end(store, STORE_OK);
}

StoreStatus store_read_finished(Store *store, int64_t match, FinishedFn *on_match, void *context)
{
    SQL_RUN(store->sql,
            "SELECT " FINISHED_COLUMNS
            ", coalesce(shared.record, own.record) FROM finished_matches own"
            " LEFT JOIN shared_replays shared ON match = id / 8 WHERE id >= $1 AND id < $2"
            " AND (match IS NOT NULL OR own.record <> '') LIMIT 1",
            SQL_INT(match * STORE_MOST_SEATS), SQL_INT((match + 1) * STORE_MOST_SEATS));
    return store_end(
        store, deliver_finished(store->sql, true, on_match, context) ? STORE_OK : STORE_NOT_FOUND);
}
