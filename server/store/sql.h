// The little that the store asks of a database. A failure sticks: every later call does nothing
// until sql_end() reports it, so a transaction reads as a plain list of statements.
#pragma once

#include <stdbool.h>

#include "common/buffer.h"

typedef struct Sql Sql;

typedef struct {
    const char *text; // borrowed; NULL for a number
    int64_t number;   // or the text's length
} SqlValue;

#define SQL_INT(value) ((SqlValue){.number = (value)})
#define SQL_TEXT(string) ((SqlValue){.text = (string), .number = (int64_t)strlen(string)})

// A file is opened for one server only, and checked to be whole and ours. On NULL, see `error`.
Sql *sql_open(const char *location, Buffer *error);
void sql_close(Sql *sql);
const char *sql_error(const Sql *sql);

bool sql_fail(Sql *sql, const char *format, ...) PRINTF_LIKE(2);
// A path that SQLite cannot take for a URI or for ":memory:". The caller frees it.
char *sqlite_file_name(const char *path);

// Runs those of `steps` that the database has not had yet, in one transaction.
bool sql_migrate(Sql *sql, const char *const *steps, int count);

// The same in a transaction that stays open for reading, however long. Only sql_undo() may end it.
void sql_begin_as_migrated(Sql *sql, const char *const *steps, int count);
// Keeps nothing. Returns false if a statement had failed.
bool sql_undo(Sql *sql);

// Its writes take turns with all others.
void sql_begin(Sql *sql);
// Ends a transaction, or a run of statements outside one. On false nothing was kept, unless the
// next says otherwise.
bool sql_end(Sql *sql);
// Whether the last sql_end() failed while it waited to hear of its commit, which may have happened.
bool sql_is_unsure(const Sql *sql);

// `statement` is a literal, cached by its address, with its parameters $1, $2… first used in
// order. Its rows can be read until the next statement runs.
void sql_run(Sql *sql, const char *statement, const SqlValue *values, size_t count);
#define SQL_RUN(sql, statement, ...)                         \
    sql_run(sql, statement, (const SqlValue[]){__VA_ARGS__}, \
            sizeof((const SqlValue[]){__VA_ARGS__}) / sizeof(SqlValue))

// Whether the last statement changed a row.
bool sql_changed(Sql *sql);
bool sql_next_row(Sql *sql);
int64_t sql_int(Sql *sql, int column);
const char *sql_text(Sql *sql, int column);
// The first number that a statement without parameters gives, or 0.
int64_t sql_ask(Sql *sql, const char *statement);
// After rows were inserted with their ids.
void sql_restart_ids(Sql *sql);

// PostgreSQL's own timeout misses a transaction whose client has frozen or been cut off in the
// middle of a pipeline, so that would hold its locks for hours.
#define SQL_END_FROZEN_TRANSACTIONS                                                             \
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database()" \
    " AND usename = current_user AND application_name = current_setting('application_name')"    \
    " AND wait_event IN ('ClientRead', 'ClientWrite') AND xact_start IS NOT NULL"               \
    " AND query_start < now() - interval '2 s'"

// Whether several servers can use it at once. The two that follow need that.
bool sql_is_shared(const Sql *sql);
void sql_listen(Sql *sql, const char *channel);
// Waits for a notice, for the other descriptor or for the time. Returns whether a notice has come,
// or may have been missed.
bool sql_await_notice(Sql *sql, int other_descriptor, int timeout_ms);

// A steady clock, for retries and beats.
int64_t sql_now_ms(void);
