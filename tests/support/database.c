#include "tests/support/database.h"

#include <glob.h>
#include <signal.h>
#include <unistd.h>

static const char *program(const char *name)
{
    glob_t found;
    REQUIRE(glob(FORMAT("/usr/lib/postgresql/*/bin/%s", name), 0, NULL, &found) == 0);
    const char *path = FORMAT("%s", found.gl_pathv[found.gl_pathc - 1]);
    globfree(&found);
    return path;
}

static const char *const *unprivileged(const char *name, const char *arguments)
{
    const char *demote =
        getuid() ? "" : "setpriv --reuid 65534 --regid 65534 --clear-groups --pdeathsig QUIT";
    const char *command[] = {"sh", "-c", FORMAT("exec %s %s %s", demote, program(name), arguments),
                             NULL};
    return test_keep(memory_copy(command, sizeof command));
}

void database_stop(Database *database, int signal)
{
    kill(database->pid, signal);
    process_wait(database->pid);
    database->pid = 0;
}

void database_restart(Database *database)
{
    const char *folder = database->folder, *log = test_path("postgres.log");
    database->pid = process_start(
        unprivileged("postgres", FORMAT("-D %s/data -k %s -h ''", folder, folder)), log, log);
    AWAIT(process_run(ARGS(program("pg_isready"), "-h", folder)).status == 0);
}

static void remove_database(void *argument)
{
    Database *database = argument;
    if (database->pid)
        database_stop(database, SIGQUIT);
    process_run(ARGS("rm", "-rf", database->folder));
}

Database *database_start(void)
{
    char *folder = FORMAT("/tmp/oraksil-postgres-XXXXXX"); // where any user can reach it
    REQUIRE(mkdtemp(folder));
    Database *database = test_keep(memory_zeroed(sizeof *database));
    *database = (Database){
        folder, FORMAT("postgres://arcade:" DATABASE_PASSWORD "@/postgres?host=%s", folder)};
    test_defer(remove_database, database);
    process_run(
        ARGS("sh", "-c",
             FORMAT("cd %s; echo " DATABASE_PASSWORD " >password; chmod -R a+rwX .", folder)));
    Ran ran = process_run(unprivileged(
        "initdb",
        FORMAT("-D %s/data -U arcade -A md5 --pwfile %s/password -E UTF8 --no-locale --no-sync",
               folder, folder)));
    ck_assert_msg(ran.status == 0, "%s", ran.err);
    database_restart(database);
    return database;
}

const char *database_query(const Database *database, const char *statement)
{
    Ran ran = process_run(ARGS(program("psql"), "-XAt", "-c", statement, database->url));
    ck_assert_msg(ran.status == 0, "%s", ran.err);
    return ran.out;
}

pid_t database_hold(const Database *database, const char *statement)
{
    const char *log = test_path("holder.log");
    pid_t holder = process_start(ARGS(program("psql"), "-X", "-c",
                                      FORMAT("%s; SELECT pg_sleep(60)", statement), database->url),
                                 log, log);
    AWAIT(
        *database_query(database, "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"));
    return holder;
}

Server *database_node(const Database *database, const char *const *more_options)
{
    static int count;
    const char *options[16] = {"--store", database->url, "--admin-socket",
                               test_path(FORMAT("node-%d.sock", ++count))};
    for (int i = 0; more_options && more_options[i]; i++)
        options[4 + i] = more_options[i];
    return server_start(options);
}
