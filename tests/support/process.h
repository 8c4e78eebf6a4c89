// The real binary, started by a test.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "tests/support/test.h"

typedef struct {
    pid_t pid; // 0 when it has stopped, or is somebody else's
    const char *host, *log, *ready;
    int port, json_port; // no JSON port is known of somebody else's
} Server;

typedef struct {
    int status;
    const char *out, *err;
} Ran;

#define ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Starts a server on free ports and on the test's own store; `arguments` may be NULL. When the
// test ends it must stop cleanly.
Server *server_start(const char *const *arguments);
// The one named by ORAKSIL_TEST_SERVER, or a new one.
Server *server_any(void);
// Returns its exit status, or 128 and the signal that killed it.
int server_stop(Server *server, int signal);
// Of its address space, from now on. Sanitizers need terabytes, so this is for the heavy suite.
void server_cap_memory(const Server *server, size_t bytes);
// One of the ports in its ready line.
int server_port(const Server *server, const char *name);
const char *server_store(void);
// The first value that a statement gives on the test's store, or "".
const char *server_query(const char *statement);
const char *server_log(const Server *server);

// Starts any program, with its output going to files; it is stopped when the test ends.
pid_t process_start(const char *const *command, const char *out, const char *err);
// The same for a helper, which talks on `socket` unless that is -1. Returns the path of its log.
const char *process_serve(const char *const *command, int socket);
int process_wait(pid_t pid);
Ran process_run(const char *const *command);
Ran oraksil_run(const char *const *arguments);
// `oraksil admin`, for the server on the test's store.
Ran oraksil_admin(const char *const *arguments);

typedef struct {
    const char *chain, *key;
} Identity;

// A self-signed certificate and its key, as files.
Identity identity_make(const char *name);
#define WITH_TLS(identity) "--tls-cert", (identity).chain, "--tls-key", (identity).key

// Polls for what gives no signal of its own, such as a file's contents; fails after a long while.
#define AWAIT(condition)                                   \
    for (int await_round = 0; !(condition); await_round++) \
    await_pause(await_round, __FILE__, __LINE__, #condition)
void await_pause(int round, const char *file, int line, const char *condition);
