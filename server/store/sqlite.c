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
#include "server/store/driver.h"

#define APPLICATION_ID 0x4f52414b // "ORAK"

enum { BUSY_WAIT_MS = 1000 };

// A commit is on disk when it returns. Larger pages and rarer checkpoints mean fewer writes.
static const char tuning[] = "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL;"
                             "PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST;"
                             "PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 4000";

typedef struct {
    Sql sql;
    sqlite3 *database;
    int lock;
    sqlite3_stmt *current;
    int last_step;
    bool row_taken, sound;
    sqlite3_stmt *prepared[SQL_STATEMENT_SLOTS];
} Sqlite;

static Sqlite *own(Sql *sql)
{
    return (Sqlite *)sql;
}

static int check(Sql *sql, int code)
{
    own(sql)->sound &= code != SQLITE_CORRUPT && code != SQLITE_IOERR;
    if (code == SQLITE_CORRUPT)
        sql_fail(sql, "it is damaged; restore a backup");
    else if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
        sql_fail(sql, "%s", sqlite3_errmsg(own(sql)->database));
    return code;
}

static void finish_current(Sql *sql)
{
    if (own(sql)->current)
        check(sql, sqlite3_reset(own(sql)->current));
    own(sql)->current = NULL;
}

static void run(Sql *sql, size_t slot, const SqlValue *values, size_t count)
{
    Sqlite *sqlite = own(sql);
    finish_current(sql);
    if (!sqlite->prepared[slot])
        check(sql, sqlite3_prepare_v3(sqlite->database, sql->statements[slot], -1,
                                      SQLITE_PREPARE_PERSISTENT, &sqlite->prepared[slot], NULL));
    if (sql->failed)
        return;
    sqlite3_stmt *statement = sqlite->current = sqlite->prepared[slot];
    assert((size_t)sqlite3_bind_parameter_count(statement) == count);
    for (int i = 0; i < (int)count; i++)
        check(sql, values[i].text ? sqlite3_bind_text(statement, i + 1, values[i].text,
                                                      (int)values[i].number, SQLITE_STATIC)
                                  : sqlite3_bind_int64(statement, i + 1, values[i].number));
    sqlite->last_step = check(sql, sqlite3_step(statement));
    sqlite->row_taken = false;
}

static bool changed(Sql *sql)
{
    return sqlite3_changes(own(sql)->database) > 0;
}

static bool next_row(Sql *sql)
{
    Sqlite *sqlite = own(sql);
    if (sqlite->last_step == SQLITE_ROW && sqlite->row_taken)
        sqlite->last_step = check(sql, sqlite3_step(sqlite->current));
    sqlite->row_taken = true;
    return sqlite->last_step == SQLITE_ROW;
}

static int64_t number(Sql *sql, int column)
{
    return sqlite3_column_int64(own(sql)->current, column);
}

static const char *text(Sql *sql, int column)
{
    const char *found = (const char *)sqlite3_column_text(own(sql)->current, column);
    return found ? found : "";
}

static void begin(Sql *sql)
{
    sql_run(sql, "BEGIN IMMEDIATE", NULL, 0);
}

static void end(Sql *sql)
{
    sqlite3 *database = own(sql)->database;
    finish_current(sql);
    if (!sqlite3_get_autocommit(database))
        sql_run(sql, "COMMIT", NULL, 0);
    finish_current(sql);
    if (!sqlite3_get_autocommit(database))
        sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
}

static void execute(Sql *sql, const char *script)
{
    finish_current(sql);
    if (!sql->failed)
        check(sql, sqlite3_exec(own(sql)->database, script, NULL, NULL, NULL));
}

static int64_t read_format(Sql *sql)
{
    return sql_ask(sql, "PRAGMA user_version");
}

static void upgrade(Sql *sql, const char *const *steps, int from, int to)
{
    sqlite3_db_config(own(sql)->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    execute(sql, tuning);
    own(sql)->sound = !sql->failed;
    if (from == to)
        return;
    sql_begin(sql);
    for (int step = from; step < to; step++)
        execute(sql, steps[step]);
    char *stamp =
        memory_format("PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID, to);
    execute(sql, stamp);
    free(stamp);
}

// SQLite gives its side files the mode of the main one.
static bool create_and_lock(Sql *sql, const char *path)
{
    if (!file_make_parents(path) ||
        (own(sql)->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)) < 0)
        return sql_fail(sql, "%s", strerror(errno));
    if (flock(own(sql)->lock, LOCK_EX | LOCK_NB) != 0)
        return sql_fail(sql, "%s",
                        errno == EWOULDBLOCK ? "another oraksil is using it" : strerror(errno));
    // SQLite would take an emptied file for a new one, and delete the log that is left of it.
    struct stat file, log;
    char *log_path = memory_format("%s-wal", path);
    bool emptied = fstat(own(sql)->lock, &file) == 0 && file.st_size == 0 &&
                   stat(log_path, &log) == 0 && log.st_size > 0;
    free(log_path);
    return !emptied || sql_fail(sql, "it is empty, but its -wal file is not; restore a backup");
}

// Checking takes seconds for a large file. So a sound one is closed with this as the nanoseconds of
// its time, which any later write, cut or copy changes.
static long seal_of(const struct stat *file)
{
    return 1 + (long)((file->st_ino * 31 + (uint64_t)file->st_size + (uint64_t)file->st_mtime) %
                      999999999);
}

static bool is_sealed(int descriptor)
{
    struct stat file;
    return fstat(descriptor, &file) == 0 && file.st_mtim.tv_nsec == seal_of(&file);
}

static void seal(int descriptor)
{
    struct stat file;
    if (fstat(descriptor, &file) == 0)
        futimens(descriptor, (struct timespec[]){file.st_atim, {file.st_mtime, seal_of(&file)}});
}

static void check_contents(Sql *sql)
{
    bool is_empty = sql_ask(sql, "SELECT count(*) FROM sqlite_master") == 0;
    if (sql_ask(sql, "PRAGMA application_id") != APPLICATION_ID && !is_empty)
        sql_fail(sql, "it is some other program's database");
    if (!is_sealed(own(sql)->lock)) {
        sql_run(sql, "PRAGMA quick_check(1)", NULL, 0);
        if (sql_next_row(sql) && strcmp(sql_text(sql, 0), "ok") != 0)
            sql_fail(sql, "it is damaged; restore a backup");
    }
    if (!sql->failed && is_empty)
        fchmod(own(sql)->lock, S_IRUSR | S_IWUSR);
}

char *sqlite_file_name(const char *path)
{
    return memory_format("%s%s", *path == '/' ? "" : "./", path);
}

static void close_sqlite(Sql *sql)
{
    Sqlite *sqlite = own(sql);
    for (size_t i = 0; i < SQL_STATEMENT_SLOTS; i++)
        sqlite3_finalize(sqlite->prepared[i]);
    sqlite3_close(sqlite->database);
    if (sqlite->sound)
        seal(sqlite->lock);
    // Last, since closing any descriptor of the file would drop SQLite's own locks.
    if (sqlite->lock >= 0)
        close(sqlite->lock);
    free(sqlite);
}

Sql *sqlite_open(const char *path)
{
    static const SqlDriver driver = {close_sqlite, read_format, upgrade,  begin,  end,
                                     run,          changed,     next_row, number, text};
    Sqlite *sqlite = memory_zeroed(sizeof *sqlite);
    Sql *sql = &sqlite->sql;
    sql->driver = &driver;
    sqlite->lock = -1;
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); // spares a lock around each allocation
    char *file = sqlite_file_name(path);
    if (create_and_lock(sql, file) &&
        check(sql, sqlite3_open_v2(file, &sqlite->database,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL)) ==
            SQLITE_OK) {
        sqlite3_db_config(sqlite->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        sqlite3_busy_timeout(sqlite->database, BUSY_WAIT_MS);
        check_contents(sql);
    }
    free(file);
    return sql;
}
