#include "tests/support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 48 };

void await_pause(int round, const char *file, int line, const char *condition)
{
    enum { POLL_MS = 2, MOST_ROUNDS = 15000 };
    if (round > MOST_ROUNDS)
        test_fail(file, line, "never came true:", condition);
    poll(NULL, 0, POLL_MS);
}

static const char *fresh_path(void)
{
    static int count;
    return test_write(FORMAT("output-%d", ++count), "");
}

static pid_t spawn(const char *const *command, int socket, const char *out, const char *err)
{
    pid_t pid = fork();
    REQUIRE(pid >= 0);
    if (pid > 0)
        return pid;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_DFL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(open(out, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600), STDOUT_FILENO);
    dup2(open(err, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600), STDERR_FILENO);
    if (socket >= 0) {
        dup2(socket, STDIN_FILENO);
        dup2(socket, STDOUT_FILENO);
    }
    closefrom(STDERR_FILENO + 1);
    if (chdir("/") == 0) // nothing may depend on the working folder
        execvp(command[0], (char *const *)command);
    perror(command[0]);
    _exit(127);
}

pid_t process_start(const char *const *command, const char *out, const char *err)
{
    return spawn(command, -1, out, err);
}

static void end_helper(void *pid)
{
    kill(*(pid_t *)pid, SIGKILL);
    process_wait(*(pid_t *)pid);
}

const char *process_serve(const char *const *command, int socket)
{
    const char *log = fresh_path();
    pid_t pid = spawn(command, socket, log, log);
    test_defer(end_helper, test_keep(memory_copy(&pid, sizeof pid)));
    return log;
}

int process_wait(pid_t pid)
{
    int status;
    REQUIRE(waitpid(pid, &status, 0) == pid);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Ran process_run(const char *const *command)
{
    const char *out = fresh_path(), *err = fresh_path();
    int status = process_wait(process_start(command, out, err));
    return (Ran){status, test_read(out, NULL), test_read(err, NULL)};
}

static const char *const *join(const char *const *first, const char *const *second)
{
    const char **all = test_keep(memory_zeroed(MOST_ARGUMENTS * sizeof *all)), **at = all;
    while (*first)
        *at++ = *first++;
    while (second && *second)
        *at++ = *second++;
    return all;
}

Ran oraksil_run(const char *const *arguments)
{
    return process_run(join(ARGS(ORAKSIL_BINARY), arguments));
}

Ran oraksil_admin(const char *const *arguments)
{
    return oraksil_run(join(ARGS("admin", "--store", server_store()), arguments));
}

Identity identity_make(const char *name)
{
    Identity made = {test_path(FORMAT("%s.crt", name)), test_path(FORMAT("%s.key", name))};
    REQUIRE(process_run(ARGS("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                             "ec_paramgen_curve:P-256", "-nodes", "-subj", FORMAT("/CN=%s", name),
                             "-out", made.chain, "-keyout", made.key))
                .status == 0);
    return made;
}

const char *server_store(void)
{
    return test_path("store.db");
}

const char *server_query(const char *statement)
{
    sqlite3 *database;
    sqlite3_stmt *prepared;
    REQUIRE(sqlite3_open(server_store(), &database) == SQLITE_OK);
    sqlite3_busy_timeout(database, 30000);
    if (sqlite3_prepare_v2(database, statement, -1, &prepared, NULL) != SQLITE_OK)
        test_fail(__FILE__, __LINE__, statement, sqlite3_errmsg(database));
    int step = sqlite3_step(prepared);
    REQUIRE(step == SQLITE_ROW || step == SQLITE_DONE);
    const char *value = step == SQLITE_ROW ? (const char *)sqlite3_column_text(prepared, 0) : NULL;
    value = FORMAT("%s", value ? value : "");
    sqlite3_finalize(prepared);
    sqlite3_close(database);
    return value;
}

const char *server_log(const Server *server)
{
    return test_read(server->log, NULL);
}

int server_stop(Server *server, int signal)
{
    REQUIRE(server->pid > 0 && kill(server->pid, signal) == 0);
    int status = process_wait(server->pid);
    server->pid = 0;
    return status;
}

void server_cap_memory(const Server *server, size_t bytes)
{
    struct rlimit limit;
    REQUIRE(prlimit(server->pid, RLIMIT_AS, NULL, &limit) == 0);
    limit.rlim_cur = bytes;
    REQUIRE(prlimit(server->pid, RLIMIT_AS, &limit, NULL) == 0);
}

static void stop_cleanly(void *argument)
{
    Server *server = argument;
    if (server->pid && server_stop(server, SIGTERM) != 0)
        test_fail(__FILE__, __LINE__, "the server did not stop cleanly:", server_log(server));
}

static bool is_ready(Server *server, const char *out)
{
    if (waitpid(server->pid, NULL, WNOHANG) != 0)
        test_fail(__FILE__, __LINE__, "the server did not start:", server_log(server));
    server->ready = test_read(out, NULL);
    return strchr(server->ready, '\n');
}

int server_port(const Server *server, const char *name)
{
    const char *entry = strstr(server->ready, FORMAT(" %s=", name));
    REQUIRE(entry);
    const char *colon = memrchr(entry, ':', strcspn(entry + 1, " \n") + 1);
    return (int)strtol(colon + 1, NULL, 10);
}

Server *server_start(const char *const *arguments)
{
    Server *server = test_keep(memory_zeroed(sizeof *server));
    const char *out = fresh_path();
    server->host = "127.0.0.1";
    server->log = fresh_path();
    server->pid = process_start(
        join(ARGS(ORAKSIL_BINARY, "--port", "0", "--store", server_store()), arguments), out,
        server->log);
    AWAIT(is_ready(server, out));
    server->port = server_port(server, "text");
    server->json_port = server_port(server, "json");
    test_defer(stop_cleanly, server);
    return server;
}

Server *server_any(void)
{
    const char *address = getenv("ORAKSIL_TEST_SERVER"),
               *colon = address ? strrchr(address, ':') : NULL;
    if (!address)
        return server_start(NULL);
    REQUIRE(colon);
    Server *server = test_keep(memory_zeroed(sizeof *server));
    int bracket = *address == '[';
    server->host = FORMAT("%.*s", (int)(colon - address) - 2 * bracket, address + bracket);
    server->port = (int)strtol(colon + 1, NULL, 10);
    return server;
}
