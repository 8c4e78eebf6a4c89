#include "server/net/server.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "common/log.h"
#include "server/net/connection.h"
#include "server/net/workers.h"

enum { MAIN_PORT, JSON_PORT, PORTS };
enum { BACKLOG = 4096, SPARE_DESCRIPTORS = 64 };

typedef struct {
    uv_tcp_t tcp;
    Connections *connections;
    Audience audience;
    char host[INET6_ADDRSTRLEN];
    int port;
    bool is_ipv6;
} Listener;

typedef struct {
    uv_loop_t loop;
    Arcade *arcade;
    Listener listeners[PORTS];
    uv_signal_t signals[2];
    uv_prepare_t before_sleep;
    uv_timer_t timer;
    uint64_t timer_due;
    Workers workers;
    Connections connections;
} Server;

static void on_connection(uv_stream_t *stream, int status)
{
    Listener *listener = CONTAINER_OF(stream, Listener, tcp);
    if (status == 0)
        connections_accept(listener->connections, stream, listener->audience);
}

static int bind_and_listen(Listener *listener, const char *host, int port)
{
    char service[8];
    snprintf(service, sizeof service, "%d", port);
    uv_getaddrinfo_t lookup;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_PASSIVE | AI_NUMERICSERV};
    int error = uv_getaddrinfo(listener->tcp.loop, &lookup, NULL, host, service, &hints);
    if (error)
        return error;
    error = uv_tcp_bind(&listener->tcp, lookup.addrinfo->ai_addr, 0);
    uv_freeaddrinfo(lookup.addrinfo);
    if (error || (error = uv_listen((uv_stream_t *)&listener->tcp, BACKLOG, on_connection)))
        return error;
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } bound = {0};
    if ((error = uv_tcp_getsockname(&listener->tcp, &bound.any, &(int){sizeof bound})))
        return error;
    listener->is_ipv6 = bound.any.sa_family == AF_INET6;
    listener->port = ntohs(listener->is_ipv6 ? bound.v6.sin6_port : bound.v4.sin_port);
    return uv_ip_name(&bound.any, listener->host, sizeof listener->host);
}

static bool open_listener(Server *server, int index, const char *host, int port, Audience audience)
{
    Listener *listener = &server->listeners[index];
    listener->connections = &server->connections;
    listener->audience = audience;
    uv_tcp_init(&server->loop, &listener->tcp);
    int error = bind_and_listen(listener, host, port);
    if (error)
        fprintf(stderr, "oraksil: cannot listen on %s port %d: %s\n", host, port,
                uv_strerror(error));
    return !error;
}

static void announce(const Server *server)
{
    static const char *const names[PORTS] = {"text", "json"};
    fputs("ready", stdout);
    for (int i = 0; i < PORTS; i++) {
        const Listener *listener = &server->listeners[i];
        printf(listener->is_ipv6 ? " %s=[%s]:%d" : " %s=%s:%d", names[i], listener->host,
               listener->port);
    }
    puts("");
    fflush(stdout);
    const Listener *text = &server->listeners[MAIN_PORT];
    bool everywhere = strcmp(text->host, "0.0.0.0") == 0 || strcmp(text->host, "::") == 0;
    const char *host = everywhere ? "localhost" : text->host;
    log_info("to play: nc %s %d (or telnet); bots connect to port %d", host, text->port,
             server->listeners[JSON_PORT].port);
}

static void on_timer(uv_timer_t *timer)
{
    // Waking the loop is all: on_before_sleep does the work.
    CONTAINER_OF(timer, Server, timer)->timer_due = DEADLINE_NEVER;
}

static void on_before_sleep(uv_prepare_t *handle)
{
    Server *server = CONTAINER_OF(handle, Server, before_sleep);
    Arcade *arcade = server->arcade;
    uint64_t now = uv_now(&server->loop);
    deadlines_advance(&arcade->deadlines, now);
    connections_serve_woken(&server->connections);
    uint64_t due = arcade->woken.count ? now : deadlines_next(&arcade->deadlines);
    if (due < server->timer_due) {
        server->timer_due = due;
        uv_timer_start(&server->timer, on_timer, due > now ? due - now : 0, 0);
    }
    if (arcade->stopping && arcade_is_idle(arcade) && !server->connections.all.count)
        uv_stop(&server->loop);
}

static void on_signal(uv_signal_t *handle, int number)
{
    Server *server = handle->data;
    if (server->arcade->stopping)
        return;
    log_info("stopping on %s", number == SIGINT ? "SIGINT" : "SIGTERM");
    for (int i = 0; i < PORTS; i++)
        uv_close((uv_handle_t *)&server->listeners[i].tcp, NULL);
    server->arcade->deadlines.now = uv_now(&server->loop);
    arcade_stop(server->arcade);
    connections_stop(&server->connections);
}

// Out of descriptors, libuv would drop clients without a word.
static size_t connections_that_fit(size_t wanted)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = MAX(limit.rlim_cur, MIN(limit.rlim_max, wanted + SPARE_DESCRIPTORS));
    setrlimit(RLIMIT_NOFILE, &limit);
    getrlimit(RLIMIT_NOFILE, &limit);
    return MIN(wanted, limit.rlim_cur - MIN(limit.rlim_cur / 2, SPARE_DESCRIPTORS));
}

static void serve(Server *server)
{
    static const int stop_signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        server->signals[i].data = server;
        uv_signal_start(&server->signals[i], on_signal, stop_signals[i]);
    }
    uv_timer_init(&server->loop, &server->timer);
    uv_prepare_init(&server->loop, &server->before_sleep);
    uv_prepare_start(&server->before_sleep, on_before_sleep);
    workers_init(&server->workers, &server->loop);
    server->arcade->host = workers_host(&server->workers);
    server->arcade->deadlines.now = uv_now(&server->loop);
    arcade_init(server->arcade);
    announce(server);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    workers_fini(&server->workers);
    arcade_fini(server->arcade);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

int server_run(const ServerSettings *settings, Arcade *arcade)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // a store at the file size limit is a failing store, not a crash
    Server *server = memory_zeroed(sizeof *server);
    server->arcade = arcade;
    arcade->turn_ms = (uint64_t)settings->turn_seconds * 1000;
    server->timer_due = DEADLINE_NEVER;
    server->connections.arcade = arcade;
    server->connections.most = connections_that_fit((size_t)settings->max_connections);
    server->connections.stall_ms = (uint64_t)settings->stall_seconds * 1000;
    uv_loop_init(&server->loop);
    bool listening =
        open_listener(server, MAIN_PORT, settings->listen, settings->port, AUDIENCE_UNKNOWN) &&
        open_listener(server, JSON_PORT, settings->listen, settings->json_port, AUDIENCE_JSON);
    if (listening)
        serve(server);
    uv_walk(&server->loop, close_handle, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    connections_fini(&server->connections);
    free(server);
    if (arcade->saver.gave_up)
        log_error("stopped with results that the store did not take");
    return listening && !arcade->saver.gave_up ? EXIT_SUCCESS : EXIT_FAILURE;
}
