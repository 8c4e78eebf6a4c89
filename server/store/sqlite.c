#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file.h"
#include "server/store/sql.h"

#define APPLICATION_ID 0x4f52414b // "ORAK"

enum { STATEMENT_SLOTS = 256, BUSY_WAIT_MS = 1000 };

// A commit is on disk when it returns. Larger pages and rarer checkpoints mean fewer writes.
static const char tuning[] = "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL;"
                             "PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST;"
                             "PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 4000";

struct Sql {
    sqlite3 *database;
    int lock;
    bool failed;
    char error[256];
    sqlite3_stmt *current;
    int last_step;
    bool row_taken;
    struct {
        const char *text;
        sqlite3_stmt *prepared;
    } statements[STATEMENT_SLOTS];
};

bool sql_fail(Sql *sql, const char *format, ...)
{
    if (!sql->failed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(sql->error, sizeof sql->error, format, arguments);
        va_end(arguments);
    }
    sql->failed = true;
    return false;
}

static int check(Sql *sql, int code)
{
    if (code == SQLITE_CORRUPT)
        sql_fail(sql, "it is damaged; restore a backup");
    else if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
        sql_fail(sql, "%s", sqlite3_errmsg(sql->database));
    return code;
}

static sqlite3_stmt *prepare(Sql *sql, const char *text)
{
    size_t slot = (uintptr_t)text / sizeof(void *) % STATEMENT_SLOTS;
    while (sql->statements[slot].text && sql->statements[slot].text != text)
        slot = (slot + 1) % STATEMENT_SLOTS;
    sql->statements[slot].text = text;
    sqlite3_stmt **prepared = &sql->statements[slot].prepared;
    if (!*prepared)
        check(sql, sqlite3_prepare_v3(sql->database, text, -1, SQLITE_PREPARE_PERSISTENT, prepared,
                                      NULL));
    return *prepared;
}

static void finish_current(Sql *sql)
{
    if (sql->current)
        check(sql, sqlite3_reset(sql->current));
    sql->current = NULL;
    sql->last_step = SQLITE_DONE;
}

void sql_run(Sql *sql, const char *statement, const SqlValue *values, size_t count)
{
    finish_current(sql);
    if (sql->failed || !(sql->current = prepare(sql, statement)))
        return;
    assert((size_t)sqlite3_bind_parameter_count(sql->current) == count);
    for (int i = 0; i < (int)count; i++)
        check(sql, values[i].text ? sqlite3_bind_text(sql->current, i + 1, values[i].text,
                                                      (int)values[i].number, SQLITE_STATIC)
                                  : sqlite3_bind_int64(sql->current, i + 1, values[i].number));
    sql->last_step = check(sql, sqlite3_step(sql->current));
    sql->row_taken = false;
}

bool sql_changed(Sql *sql)
{
    return !sql->failed && sqlite3_changes(sql->database) > 0;
}

bool sql_next_row(Sql *sql)
{
    if (sql->last_step == SQLITE_ROW && sql->row_taken)
        sql->last_step = check(sql, sqlite3_step(sql->current));
    sql->row_taken = true;
    return sql->last_step == SQLITE_ROW;
}

int64_t sql_int(Sql *sql, int column)
{
    return sqlite3_column_int64(sql->current, column);
}

const char *sql_text(Sql *sql, int column)
{
    const char *text = (const char *)sqlite3_column_text(sql->current, column);
    return text ? text : "";
}

void sql_begin(Sql *sql)
{
    sql_run(sql, "BEGIN IMMEDIATE", NULL, 0);
}

bool sql_end(Sql *sql)
{
    finish_current(sql);
    if (!sqlite3_get_autocommit(sql->database))
        sql_run(sql, "COMMIT", NULL, 0);
    finish_current(sql);
    if (!sqlite3_get_autocommit(sql->database))
        sqlite3_exec(sql->database, "ROLLBACK", NULL, NULL, NULL);
    bool kept = !sql->failed;
    sql->failed = false;
    return kept;
}

const char *sql_error(const Sql *sql)
{
    return sql->error;
}

static void execute(Sql *sql, const char *script)
{
    finish_current(sql);
    if (!sql->failed)
        check(sql, sqlite3_exec(sql->database, script, NULL, NULL, NULL));
}

static int64_t ask(Sql *sql, const char *statement)
{
    sql_run(sql, statement, NULL, 0);
    return sql_next_row(sql) ? sql_int(sql, 0) : 0;
}

bool sql_migrate(Sql *sql, const char *const *steps, int count)
{
    int64_t version = ask(sql, "PRAGMA user_version");
    if (version < 0 || version > count)
        sql_fail(sql, "it was written by a newer oraksil (format %lld; this one reads up to %d)",
                 (long long)version, count);
    // Only from here on may the file change.
    if (!sql->failed)
        sqlite3_db_config(sql->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    execute(sql, tuning);
    if (version < count) {
        sql_begin(sql);
        for (int64_t step = version; step < count && !sql->failed; step++)
            execute(sql, steps[step]);
        char *stamp = memory_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                    APPLICATION_ID, count);
        execute(sql, stamp);
        free(stamp);
    }
    return sql_end(sql);
}

// SQLite gives its side files the mode of the main one.
static bool create_and_lock(Sql *sql, const char *path)
{
    if (!file_make_parents(path) ||
        (sql->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)) < 0)
        return sql_fail(sql, "%s", strerror(errno));
    if (flock(sql->lock, LOCK_EX | LOCK_NB) != 0)
        return sql_fail(sql, "%s",
                        errno == EWOULDBLOCK ? "another oraksil is using it" : strerror(errno));
    // SQLite would take an emptied file for a new one, and delete the log that is left of it.
    struct stat file, log;
    char *log_path = memory_format("%s-wal", path);
    bool emptied = fstat(sql->lock, &file) == 0 && file.st_size == 0 && stat(log_path, &log) == 0 &&
                   log.st_size > 0;
    free(log_path);
    return !emptied || sql_fail(sql, "it is empty, but its -wal file is not; restore a backup");
}

static void check_contents(Sql *sql)
{
    bool is_empty = ask(sql, "SELECT count(*) FROM sqlite_master") == 0;
    if (ask(sql, "PRAGMA application_id") != APPLICATION_ID && !is_empty)
        sql_fail(sql, "it is some other program's database");
    sql_run(sql, "PRAGMA quick_check(1)", NULL, 0);
    if (sql_next_row(sql) && strcmp(sql_text(sql, 0), "ok") != 0)
        sql_fail(sql, "it is damaged; restore a backup");
    if (!sql->failed && is_empty)
        fchmod(sql->lock, S_IRUSR | S_IWUSR);
}

char *sqlite_file_name(const char *path)
{
    return memory_format("%s%s", *path == '/' ? "" : "./", path);
}

Sql *sql_open(const char *path, Buffer *error)
{
    Sql *sql = memory_zeroed(sizeof *sql);
    sql->lock = -1;
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); // spares a lock around each allocation
    char *file = sqlite_file_name(path);
    if (create_and_lock(sql, file) &&
        check(sql, sqlite3_open_v2(file, &sql->database,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL)) ==
            SQLITE_OK) {
        sqlite3_db_config(sql->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        sqlite3_busy_timeout(sql->database, BUSY_WAIT_MS);
        check_contents(sql);
    }
    free(file);
    if (!sql->failed)
        return sql;
    buffer_append_string(error, sql->error);
    sql_close(sql);
    return NULL;
}

void sql_close(Sql *sql)
{
    for (size_t i = 0; i < STATEMENT_SLOTS; i++)
        sqlite3_finalize(sql->statements[i].prepared);
    sqlite3_close(sql->database);
    // Last, since closing any descriptor of the file would drop SQLite's own locks.
    if (sql->lock >= 0)
        close(sql->lock);
    free(sql);
}
