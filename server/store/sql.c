#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "server/store/driver.h"
#include "server/store/store.h"

// A mistyped URL, or libpq's other form, must not become the name of a new file.
bool store_is_file(const char *location)
{
    return !strstr(location, "://") && !strstr(location, "password=") &&
           !strstr(location, "dbname=") &&
           strncmp(location, "postgres:", strlen("postgres:")) != 0 &&
           strncmp(location, "postgresql:", strlen("postgresql:")) != 0;
}

const char *store_describe(const char *location)
{
    return store_is_file(location) ? location : "at that URL";
}

Sql *sql_open(const char *location, Buffer *error)
{
    bool is_postgres = strncmp(location, "postgres://", strlen("postgres://")) == 0 ||
                       strncmp(location, "postgresql://", strlen("postgresql://")) == 0;
    if (!is_postgres && !store_is_file(location)) {
        buffer_append_string(error,
                             "a store is a file's path, or a URL that starts with postgres://");
        return NULL;
    }
    Sql *sql = is_postgres ? postgres_open(location) : sqlite_open(location);
    if (!sql->failed)
        return sql;
    buffer_append_string(error, sql->error);
    sql_close(sql);
    return NULL;
}

int64_t sql_now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

void sql_close(Sql *sql)
{
    sql->driver->close(sql);
}

const char *sql_error(const Sql *sql)
{
    return sql->error;
}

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

void sql_begin_as_migrated(Sql *sql, const char *const *steps, int count)
{
    int64_t format = sql->driver->read_format(sql);
    if (format < 0 || format > count)
        sql_fail(sql, "it was written by a newer oraksil (format %lld; this one reads up to %d)",
                 (long long)format, count);
    if (!sql->failed)
        sql->driver->upgrade(sql, steps, (int)format, count);
}

bool sql_migrate(Sql *sql, const char *const *steps, int count)
{
    sql_begin_as_migrated(sql, steps, count);
    return sql_end(sql);
}

bool sql_undo(Sql *sql)
{
    bool sound = !sql->failed;
    sql->failed = true;
    sql_end(sql);
    return sound;
}

bool sql_is_unsure(const Sql *sql)
{
    return sql->unsure;
}

void sql_begin(Sql *sql)
{
    if (!sql->failed)
        sql->driver->begin(sql);
}

bool sql_end(Sql *sql)
{
    sql->driver->end(sql);
    bool kept = !sql->failed;
    sql->failed = false;
    return kept;
}

void sql_run(Sql *sql, const char *statement, const SqlValue *values, size_t count)
{
    if (sql->failed)
        return;
    size_t slot = (uintptr_t)statement / sizeof(void *) % SQL_STATEMENT_SLOTS;
    for (int tries = 0; sql->statements[slot] && sql->statements[slot] != statement; tries++) {
        assert(tries < SQL_STATEMENT_SLOTS);
        slot = (slot + 1) % SQL_STATEMENT_SLOTS;
    }
    sql->statements[slot] = statement;
    sql->driver->run(sql, slot, values, count);
}

bool sql_changed(Sql *sql)
{
    return !sql->failed && sql->driver->changed(sql);
}

bool sql_next_row(Sql *sql)
{
    return !sql->failed && sql->driver->next_row(sql);
}

int64_t sql_int(Sql *sql, int column)
{
    return sql->driver->number(sql, column);
}

const char *sql_text(Sql *sql, int column)
{
    return sql->driver->text(sql, column);
}

int64_t sql_ask(Sql *sql, const char *statement)
{
    sql_run(sql, statement, NULL, 0);
    return sql_next_row(sql) ? sql_int(sql, 0) : 0;
}

bool sql_is_shared(const Sql *sql)
{
    return sql->driver->listen != NULL;
}

void sql_restart_ids(Sql *sql)
{
    if (!sql->failed && sql->driver->restart_ids)
        sql->driver->restart_ids(sql);
}

void sql_listen(Sql *sql, const char *channel)
{
    sql->driver->listen(sql, channel);
}

bool sql_await_notice(Sql *sql, int other_descriptor, int timeout_ms)
{
    return sql->driver->await_notice(sql, other_descriptor, timeout_ms);
}
