#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/store/internal.h"

enum { BUSY_WAIT_MS = 10000 };

// VACUUM INTO reads one snapshot, and stops no writer.
static bool copy(const char *path, const char *target, Buffer *error)
{
    sqlite3 *database;
    char *source = sqlite_file_name(path), *statement = sqlite3_mprintf("VACUUM INTO %Q", target);
    bool copied =
        sqlite3_open_v2(source, &database, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK &&
        sqlite3_busy_timeout(database, BUSY_WAIT_MS) == SQLITE_OK &&
        sqlite3_exec(database, "SELECT 1 FROM epochs LIMIT 1", NULL, NULL, NULL) == SQLITE_OK &&
        sqlite3_exec(database, statement, NULL, NULL, NULL) == SQLITE_OK;
    if (!copied)
        buffer_append_string(error, sqlite3_errmsg(database));
    sqlite3_close(database);
    sqlite3_free(statement);
    free(source);
    return copied;
}

static void sync_folder(char *path)
{
    int folder = open(dirname(path), O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

// The copy takes its name only once it is whole and on disk.
bool store_backup(const char *path, const char *target, Buffer *error)
{
    if (!store_is_file(path) || !store_is_file(target)) {
        buffer_append_string(error, "backup is for a file; for PostgreSQL, use pg_dump");
        return false;
    }
    if (access(target, F_OK) == 0) {
        buffer_append_string(error, "that file exists already");
        return false;
    }
    char *file_name = sqlite_file_name(target), *partial = memory_format("%s.XXXXXX", file_name);
    int file = mkostemp(partial, O_CLOEXEC);
    bool done =
        file >= 0 && copy(path, partial, error) && fsync(file) == 0 && rename(partial, target) == 0;
    if (!done && !error->length)
        buffer_append_string(error, strerror(errno));
    if (!done && file >= 0)
        unlink(partial);
    if (file >= 0)
        close(file);
    sync_folder(file_name);
    free(partial);
    free(file_name);
    return done;
}
