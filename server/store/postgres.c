// Statements are pipelined: each waits for the database only if its result is read. After any
// failure the connection is dropped, which undoes its transaction, and the next call makes another.
#include <libpq-fe.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/store/driver.h"
#include "server/store/store.h"

enum { INT8_TYPE = 20, TEXT_TYPE = 25, MOST_VALUES = 16, MOST_PENDING = 256, RETRY_MS = 100 };
enum { MOST_PENDING_BYTES = 1 << 20 };
enum { TIMEOUT_MS = 15000, UPGRADE_TIMEOUT_MS = 3600000 };

// Writers take turns, as they do in SQLite, so the shared SQL meets no deadlock and no lost update.
#define TAKE_TURN "SELECT pg_advisory_xact_lock(1330790731)"

const bool store_has_postgres = true;

typedef struct {
    Sql sql;
    char *url, *channel;
    PGconn *connection;
    int64_t retry_at;
    char connect_error[256];
    bool prepared[SQL_STATEMENT_SLOTS];
    bool in_use, in_transaction, may_have_missed;
    int pending, timeout_ms, row;
    size_t pending_bytes;
    PGresult *result; // of the last statement read
} Postgres;

static Postgres *own(Sql *sql)
{
    return (Postgres *)sql;
}

// Only the first line: a detail may quote a row, and so a hash.
static bool fail(Postgres *postgres, const char *message)
{
    return sql_fail(&postgres->sql, "%.*s", (int)strcspn(message, "\n"), message);
}

static bool check(Postgres *postgres, int succeeded)
{
    return succeeded || fail(postgres, PQerrorMessage(postgres->connection));
}

static void disconnect(Postgres *postgres)
{
    PQfinish(postgres->connection);
    postgres->connection = NULL;
    postgres->pending = 0;
    memset(postgres->prepared, 0, sizeof postgres->prepared);
}

static PGresult *next_result(Postgres *postgres)
{
    PGconn *connection = postgres->connection;
    for (int unsent;
         !postgres->sql.failed && ((unsent = PQflush(connection)) || PQisBusy(connection));) {
        struct pollfd socket = {PQsocket(connection), (short)(POLLIN | (unsent ? POLLOUT : 0)), 0};
        if (check(postgres, unsent >= 0) && poll(&socket, 1, postgres->timeout_ms) == 0)
            fail(postgres, "the database does not answer");
        check(postgres, PQconsumeInput(connection));
    }
    return postgres->sql.failed ? NULL : PQgetResult(connection);
}

static void read_pending(Postgres *postgres)
{
    postgres->pending_bytes = 0;
    for (; postgres->pending && !postgres->sql.failed; postgres->pending--) {
        PQclear(postgres->result);
        PGresult *result = postgres->result = next_result(postgres);
        postgres->row = -1;
        if (PQresultStatus(result) != PGRES_COMMAND_OK && PQresultStatus(result) != PGRES_TUPLES_OK)
            fail(postgres,
                 result ? PQresultErrorMessage(result) : PQerrorMessage(postgres->connection));
        PQclear(next_result(postgres)); // the NULL that ends each statement's results
    }
}

static void synchronize(Postgres *postgres)
{
    if (!check(postgres, PQpipelineSync(postgres->connection)))
        return;
    read_pending(postgres);
    PGresult *synced = next_result(postgres);
    if (PQresultStatus(synced) != PGRES_PIPELINE_SYNC)
        fail(postgres,
             synced ? PQresultErrorMessage(synced) : PQerrorMessage(postgres->connection));
    PQclear(synced);
}

// Only after a sync does the database count a transaction as idle. Outside one, it would commit.
static bool catch_up(Postgres *postgres)
{
    if (postgres->pending && postgres->in_transaction)
        synchronize(postgres);
    else if (postgres->pending && check(postgres, PQsendFlushRequest(postgres->connection)))
        read_pending(postgres);
    return !postgres->sql.failed;
}

static void ignore_notice(void *context, const char *message)
{
    (void)context, (void)message;
}

static bool execute_now(PGconn *connection, const char *script)
{
    PGresult *result = PQexec(connection, script);
    bool done = PQresultStatus(result) == PGRES_COMMAND_OK;
    PQclear(result);
    return done;
}

static bool connect_anew(Postgres *postgres)
{
    // The URL comes after our defaults, so that it can change them.
    static const char *const keys[] = {"connect_timeout", "tcp_user_timeout", "application_name",
                                       "dbname",          "client_encoding",  NULL};
    const char *values[] = {"3", "10000", "oraksil", postgres->url, "UTF8", NULL};
    // A node that freezes or is cut off in its turn must not stop the others. One that has waited
    // too long for its own turn fails, connects again, and so ends that transaction.
    char *setup = memory_format("%s; SET lock_timeout = '3s'; SET tcp_keepalives_idle = 30;"
                                "SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;"
                                "SET idle_in_transaction_session_timeout = '3s';"
                                "SET default_transaction_isolation = 'read committed'; %s%s",
                                SQL_END_FROZEN_TRANSACTIONS, postgres->channel ? "LISTEN " : "",
                                postgres->channel ? postgres->channel : "");
    PGconn *connection = postgres->connection = PQconnectdbParams(keys, values, true);
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    bool ready = PQstatus(connection) == CONNECTION_OK && execute_now(connection, setup) &&
                 PQsetnonblocking(connection, true) == 0 && PQenterPipelineMode(connection);
    free(setup);
    postgres->may_have_missed = true;
    if (ready)
        return true;
    SET_STRING(postgres->connect_error, PQerrorMessage(connection));
    postgres->retry_at = sql_now_ms() + RETRY_MS;
    disconnect(postgres);
    return false;
}

// A database that has restarted leaves its last words, and then the end, on the idle socket.
static bool is_alive(PGconn *connection)
{
    struct pollfd socket = {PQsocket(connection), POLLIN, 0};
    while (poll(&socket, 1, 0) > 0)
        if (!PQconsumeInput(connection))
            return false;
    return true;
}

static bool take_connection(Postgres *postgres)
{
    if (postgres->in_use)
        return !postgres->sql.failed;
    if (postgres->connection && !is_alive(postgres->connection))
        disconnect(postgres);
    if (!postgres->connection && (sql_now_ms() < postgres->retry_at || !connect_anew(postgres)))
        return fail(postgres, postgres->connect_error);
    return postgres->in_use = true;
}

static void send_once(Postgres *postgres, const char *statement)
{
    if (take_connection(postgres))
        postgres->pending += check(postgres, PQsendQueryParams(postgres->connection, statement, 0,
                                                               NULL, NULL, NULL, NULL, 0));
}

static void run(Sql *sql, size_t slot, const SqlValue *values, size_t count)
{
    Postgres *postgres = own(sql);
    bool much_waits =
        postgres->pending > MOST_PENDING || postgres->pending_bytes > MOST_PENDING_BYTES;
    if (!take_connection(postgres) || (much_waits && !catch_up(postgres)))
        return;
    char name[24];
    snprintf(name, sizeof name, "s%zu", slot);
    Oid types[MOST_VALUES];
    const char *bytes[MOST_VALUES];
    int lengths[MOST_VALUES], in_binary[MOST_VALUES];
    uint64_t numbers[MOST_VALUES];
    for (size_t i = 0; i < count; i++) {
        numbers[i] = htobe64((uint64_t)values[i].number);
        types[i] = values[i].text ? TEXT_TYPE : INT8_TYPE;
        bytes[i] = values[i].text ? values[i].text : (const char *)&numbers[i];
        lengths[i] = values[i].text ? (int)values[i].number : (int)sizeof numbers[i];
        in_binary[i] = true;
        postgres->pending_bytes += (size_t)lengths[i];
    }
    PGconn *connection = postgres->connection;
    if (!postgres->prepared[slot])
        postgres->pending += check(
            postgres, PQsendPrepare(connection, name, sql->statements[slot], (int)count, types));
    postgres->prepared[slot] = true;
    postgres->pending += check(
        postgres, PQsendQueryPrepared(connection, name, (int)count, bytes, lengths, in_binary, 0));
}

static bool changed(Sql *sql)
{
    return catch_up(own(sql)) && strtol(PQcmdTuples(own(sql)->result), NULL, 10) > 0;
}

static bool next_row(Sql *sql)
{
    return catch_up(own(sql)) && ++own(sql)->row < PQntuples(own(sql)->result);
}

static const char *text(Sql *sql, int column)
{
    return PQgetvalue(own(sql)->result, own(sql)->row, column);
}

static int64_t number(Sql *sql, int column)
{
    return strtoll(text(sql, column), NULL, 10);
}

static void begin(Sql *sql)
{
    own(sql)->in_transaction = true;
    sql_run(sql, "BEGIN", NULL, 0);
    sql_run(sql, TAKE_TURN, NULL, 0);
}

static void end(Sql *sql)
{
    Postgres *postgres = own(sql);
    if (postgres->in_transaction)
        sql_run(sql, "COMMIT", NULL, 0);
    bool commits = postgres->in_use && !sql->failed;
    if (commits)
        synchronize(postgres);
    sql->unsure = commits && sql->failed;
    if (sql->failed)
        disconnect(postgres);
    postgres->in_use = postgres->in_transaction = false;
    postgres->timeout_ms = TIMEOUT_MS;
}

static int64_t read_format(Sql *sql)
{
    own(sql)->timeout_ms = UPGRADE_TIMEOUT_MS;
    own(sql)->in_transaction = true;
    send_once(own(sql), "BEGIN");
    send_once(own(sql), "SET LOCAL lock_timeout = 0"); // another node may be migrating
    send_once(own(sql), "SET LOCAL idle_in_transaction_session_timeout = 0");
    sql_run(sql, TAKE_TURN, NULL, 0);
    if (!sql_ask(
            sql,
            "SELECT count(*) WHERE current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')"))
        sql_fail(sql, "its encoding is not UTF8");
    if (sql_ask(sql, "SELECT count(to_regclass('oraksil_format'))"))
        return sql_ask(sql, "SELECT max(number) FROM oraksil_format");
    send_once(own(sql), "CREATE TABLE oraksil_format (number BIGINT NOT NULL)");
    return 0;
}

// The steps are written for SQLite, and these are all the words that differ.
static void translate(Buffer *step)
{
    static const char *const words[][2] = {
        {"INTEGER PRIMARY KEY AUTOINCREMENT", "BIGSERIAL PRIMARY KEY"},
        {"INTEGER PRIMARY KEY", "BIGINT PRIMARY KEY"},
        {" WITHOUT ROWID", ""}};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        for (const char *at; (at = strstr(buffer_string(step), words[i][0]));)
            buffer_splice(step, (size_t)(at - step->data), strlen(words[i][0]), words[i][1],
                          strlen(words[i][1]));
}

static void upgrade(Sql *sql, const char *const *steps, int from, int to)
{
    Buffer script = {0};
    for (int step = from; step < to; step++)
        buffer_printf(&script, "%s INSERT INTO oraksil_format VALUES (%d);", steps[step], step + 1);
    translate(&script);
    char *rest = NULL;
    for (char *one = strtok_r(script.data, ";", &rest); one; one = strtok_r(NULL, ";", &rest))
        send_once(own(sql), one);
    buffer_fini(&script);
}

static void restart_ids(Sql *sql)
{
    send_once(own(sql), "SELECT setval('tokens_number_seq', (SELECT max(number) FROM tokens))");
}

static void listen_on(Sql *sql, const char *channel)
{
    own(sql)->channel = memory_string(channel);
    disconnect(own(sql));
}

static bool take_notices(Postgres *postgres)
{
    bool any = postgres->may_have_missed;
    postgres->may_have_missed = false;
    for (PGnotify *notice; (notice = PQnotifies(postgres->connection)); any = true)
        PQfreemem(notice);
    return any;
}

static bool await_notice(Sql *sql, int other_descriptor, int timeout_ms)
{
    Postgres *postgres = own(sql);
    if (!postgres->connection || take_notices(postgres))
        return true;
    struct pollfd sockets[] = {{PQsocket(postgres->connection), POLLIN, 0},
                               {other_descriptor, POLLIN, 0}};
    poll(sockets, COUNT_OF(sockets), timeout_ms);
    return sockets[0].revents && (!PQconsumeInput(postgres->connection) || take_notices(postgres));
}

static void close_postgres(Sql *sql)
{
    disconnect(own(sql));
    PQclear(own(sql)->result);
    free(own(sql)->url);
    free(own(sql)->channel);
    free(sql);
}

// libpq quotes a URL that it cannot parse, and would take a password with a bare @ or / in it for
// a host, a port or a database, and name that in its errors.
static bool keeps_its_password(const char *url)
{
    const char *authority = strstr(url, "://") + strlen("://"), *at = strrchr(url, '@');
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    bool sound = options;
    for (const PQconninfoOption *option = options; option && option->keyword; option++)
        if (strcmp(option->keyword, "port") == 0 && option->val)
            sound = !option->val[strspn(option->val, "0123456789,")];
    PQconninfoFree(options);
    return sound && (!at || authority + strcspn(authority, "@/") == at);
}

Sql *postgres_open(const char *url)
{
    static const SqlDriver driver = {
        close_postgres, read_format, upgrade, begin,       end,       run,         changed,
        next_row,       number,      text,    restart_ids, listen_on, await_notice};
    Postgres *postgres = memory_zeroed(sizeof *postgres);
    postgres->sql.driver = &driver;
    postgres->url = memory_string(url);
    postgres->timeout_ms = TIMEOUT_MS;
    if (!keeps_its_password(url))
        sql_fail(&postgres->sql,
                 "it is not of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE;"
                 " write @, / and %% inside a part as %%40, %%2F and %%25");
    else if (!connect_anew(postgres))
        fail(postgres, postgres->connect_error);
    return &postgres->sql;
}
