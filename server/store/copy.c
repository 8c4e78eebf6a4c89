// Moving a store whole, between any two kinds of database.
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/store/internal.h"

#define SAME_STORE "the target is the source, or a copy of it already"

enum { MOST_COLUMNS = 14 };

// It is read a page at a time, in the order of its first `keys` columns.
typedef struct {
    const char *name, *columns, *types;
    int keys;
    bool has_long_rows; // of up to a few megabytes
} Table;

// Not the rooms, the nodes, their mail or which of them holds a player: all that ends with the
// servers.
static const Table tables[] = {
    {"settings", "name, value", "tt", 1},
    {"epochs", "id, last_batch", "nn", 1},
    {"players",
     "id, name, name_key, password_hash, bot, finished, key_hash, lang, color, plain, likeness,"
     " watchable, practiced, has_shared",
     "ntttnnttnntnnn", 1},
    {"tokens", "number, player, hash, made_at", "nntn", 1},
    {"counters", "player, name, value", "ntn", 2},
    {"open_matches", "id, player, record", "nnt", 1, true},
    {"open_parts", "match, turn, part", "nnt", 2, true},
    {"set_aside", "match, player, text", "nnt", 1, true},
    {"finished_matches",
     "id, player, number, game, mode, outcome, measure, ended_at, day, record, sequence, hinted",
     "nnntttnnntnn", 1, true},
    {"shared_replays", "match, record", "nt", 1, true},
    {"scores", "player, board, score", "ntn", 2},
    {"score_counts", "board, score, players", "tnn", 2},
    {"daily_results", "day, game, won, measure, players", "ntnnn", 4},
    {"daily_challenges", "day, game, record, part", "nttt", 2},
    {"daily_attempts", "player, game, day, streak, finished, won, measure", "ntnnnnn", 3},
    {"ignored", "player, ids", "nt", 1},
    {"kept_guests", "id", "n", 1},
    {"sanctions", "kind, subject, ends_at, reason", "ttnt", 2},
};

// Statements are known by their addresses, so these last as long as both databases are open.
typedef struct {
    Buffer select, insert;
} Statements;

static void add_marks(Buffer *statement, int count)
{
    for (int i = 1; i <= count; i++)
        buffer_printf(statement, "%s$%d", i > 1 ? ", " : "(", i);
    buffer_append_char(statement, ')');
}

static Statements statements_for(const Table *table)
{
    Statements made = {0};
    buffer_printf(&made.insert, "INSERT INTO %s (%s) VALUES ", table->name, table->columns);
    add_marks(&made.insert, (int)strlen(table->types));
    buffer_printf(&made.select, "SELECT %s FROM %s", table->columns, table->name);
    int length = -1;
    for (int i = 0; i < table->keys; i++)
        length += 1 + (int)strcspn(table->columns + length + 1, ",");
    buffer_printf(&made.select, " WHERE (%.*s) ", length, table->columns);
    if (strcmp(table->name, "set_aside") == 0) { // whose rows have no key of their own
        buffer_append_string(&made.select, "= (SELECT min(match) FROM set_aside WHERE match > $1)");
        return made;
    }
    buffer_append_string(&made.select, "> ");
    add_marks(&made.select, table->keys);
    buffer_printf(&made.select, " ORDER BY %.*s LIMIT %d", length, table->columns,
                  table->has_long_rows ? 8 : 1000);
    return made;
}

static void copy_table(const Table *table, Statements *statements, Sql *from, Sql *to)
{
    size_t count = strlen(table->types);
    SqlValue row[MOST_COLUMNS] = {0}, after[MOST_COLUMNS];
    char texts[2][MOST_COLUMNS][256] = {0}; // of keys: the page's first, and the next page's
    for (size_t i = 0; i < count; i++)
        after[i] = table->types[i] == 't' ? SQL_TEXT("") : SQL_INT(INT64_MIN);
    for (int page = 0, rows = 1; rows; page++) {
        sql_run(from, buffer_string(&statements->select), after, (size_t)table->keys);
        for (rows = 0; sql_next_row(from); rows++) {
            for (int i = 0; i < (int)count; i++)
                row[i] = table->types[i] == 't' ? SQL_TEXT(sql_text(from, i))
                                                : SQL_INT(sql_int(from, i));
            sql_run(to, buffer_string(&statements->insert), row, count);
            for (int i = 0; i < table->keys; i++) {
                SET_STRING(texts[page % 2][i], row[i].text ? row[i].text : "");
                after[i] = row[i].text ? SQL_TEXT(texts[page % 2][i]) : row[i];
            }
        }
    }
}

static bool is_same_store(Sql *from, const Store *target)
{
    Key secret;
    sql_run(from, "SELECT value FROM settings WHERE name = 'secret'", NULL, 0);
    return sql_next_row(from) && random_key_from_hex(sql_text(from, 0), &secret) &&
           memcmp(&secret, &target->secret, sizeof secret) == 0;
}

// An older source is migrated only within a transaction that is undone.
static bool copy_all(Sql *from, const Store *target, Statements *statements, Buffer *error)
{
    Sql *to = target->sql;
    sql_begin_as_migrated(from, schema_steps, schema_step_count);
    if (is_same_store(from, target)) {
        sql_undo(from);
        buffer_append_string(error, SAME_STORE);
        return false;
    }
    sql_begin(to);
    if (sql_ask(to, "SELECT (SELECT count(*) FROM players) + (SELECT count(*) FROM nodes)"))
        sql_fail(to, "it has players already, or a server is using it");
    sql_run(to, "DELETE FROM settings", NULL, 0);
    sql_run(to, "DELETE FROM epochs", NULL, 0);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        copy_table(&tables[i], &statements[i], from, to);
    guests_forget(to);
    rooms_forget_matches(to);
    sql_restart_ids(to);
    bool read = sql_undo(from);
    if (!read)
        sql_fail(to, "%s", sql_error(from));
    bool written = sql_end(to);
    if (!written)
        buffer_printf(error, "the %s: %s", read ? "target" : "source", sql_error(to));
    return written;
}

bool store_copy(const char *source, const char *target, Buffer *error)
{
    if (store_is_file(source) && access(source, F_OK) != 0) {
        buffer_printf(error, "the source: %s", strerror(errno));
        return false;
    }
    if (strcmp(source, target) == 0) {
        buffer_append_string(error, SAME_STORE);
        return false;
    }
    Statements statements[COUNT_OF(tables)];
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        statements[i] = statements_for(&tables[i]);
    buffer_append_string(error, "the source: ");
    Sql *from = sql_open(source, error);
    Store *to = NULL;
    if (from) {
        error->length = 0;
        buffer_append_string(error, "the target: ");
        to = store_open(target, error);
    }
    if (to)
        error->length = 0;
    bool copied = to && copy_all(from, to, statements, error);
    if (to)
        store_close(to);
    if (from)
        sql_close(from);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        buffer_fini(&statements[i].select);
        buffer_fini(&statements[i].insert);
    }
    return copied;
}
