// What sql.h asks of each kind of database. Its calls come only while nothing has failed, but for
// `end` and `close`.
#pragma once

#include "server/store/sql.h"

enum { SQL_STATEMENT_SLOTS = 256 };

typedef struct {
    void (*close)(Sql *sql);
    // Reads the format's number, in what the caller will end as one transaction.
    int64_t (*read_format)(Sql *sql);
    // The format is one that we know: the database may change from here on.
    void (*upgrade)(Sql *sql, const char *const *steps, int from, int to);
    void (*begin)(Sql *sql);
    void (*end)(Sql *sql);
    void (*run)(Sql *sql, size_t slot, const SqlValue *values, size_t count);
    bool (*changed)(Sql *sql);
    bool (*next_row)(Sql *sql);
    int64_t (*number)(Sql *sql, int column);
    const char *(*text)(Sql *sql, int column);
    // The rest is for a database that several servers can share.
    void (*restart_ids)(Sql *sql);
    void (*listen)(Sql *sql, const char *channel);
    bool (*await_notice)(Sql *sql, int other_descriptor, int timeout_ms);
} SqlDriver;

// The first member of a driver's own struct.
struct Sql {
    const SqlDriver *driver;
    bool failed, unsure;
    char error[256];
    const char *statements[SQL_STATEMENT_SLOTS];
};

// These may have failed already.
Sql *sqlite_open(const char *path);
Sql *postgres_open(const char *url);
