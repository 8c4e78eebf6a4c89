// A real PostgreSQL of the test's own, in a temporary folder, as an unprivileged user.
#pragma once

#include "tests/support/process.h"

#define DATABASE_PASSWORD "s3cret-of-the-database"

typedef struct {
    const char *folder, *url;
    pid_t pid;
} Database;

Database *database_start(void);
// SIGINT is an orderly end, and SIGQUIT is as good as a crash.
void database_stop(Database *database, int signal);
void database_restart(Database *database);
const char *database_query(const Database *database, const char *statement);
// A server on it.
Server *database_node(const Database *database, const char *const *more_options);
// Keeps the statement's transaction open in pg_sleep(), in a process that it returns.
pid_t database_hold(const Database *database, const char *statement);
