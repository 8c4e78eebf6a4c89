#include "server/net/server.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "common/log.h"
#include "server/commands/admin/reload.h"
#include "server/net/connection/scheduler.h"
#include "server/net/listeners.h"
#include "server/net/web/web.h"
#include "server/net/workers.h"

enum { SPARE_DESCRIPTORS = 64, DEADLINES_NS = 300000 };

typedef struct {
    uv_loop_t loop;
    App *app;
    Acceptor acceptor;
    Listeners listeners;
    uv_signal_t signals[3];
    uv_prepare_t before_sleep;
    uv_timer_t timer;
    uint64_t timer_due;
    Workers workers;
    Connections connections;
} Server;

static void submit(void *server, Job *job)
{
    workers_submit(&((Server *)server)->workers, job);
}

static void cancel(void *server, Job *job)
{
    workers_cancel(&((Server *)server)->workers, job);
}

static uint64_t nanoseconds(void *server)
{
    (void)server;
    return uv_hrtime();
}

static int64_t unix_time(void *server)
{
    (void)server;
    return time(NULL);
}

static ClusterBus *open_bus(void *server, BusRound *round, Buffer *error)
{
    return cluster_bus_open(((Server *)server)->app->runtime.store, round, error);
}

static Certificate *load_certificate(void *server, Report *report)
{
    const Ports *ports = ((Server *)server)->acceptor.ports;
    return ports->tls_cert ? tls_load(ports->tls_cert, ports->tls_key, report) : NULL;
}

static void offer_certificate(void *server, Certificate *certificate, bool accepted)
{
    Acceptor *acceptor = &((Server *)server)->acceptor;
    tls_unload(accepted ? acceptor->certificate : certificate);
    if (accepted)
        acceptor->certificate = certificate;
}

static void on_timer(uv_timer_t *timer)
{
    // Waking the loop is all: on_before_sleep does the work.
    CONTAINER_OF(timer, Server, timer)->timer_due = DEADLINE_NEVER;
}

// Those that are left wait for the next pass.
static void run_deadlines(Deadlines *deadlines, uint64_t now)
{
    deadlines->now = now;
    if (deadlines_next(deadlines) > now)
        return;
    uint64_t end = uv_hrtime() + DEADLINES_NS;
    while (deadlines_run_next(deadlines) && uv_hrtime() < end)
        continue;
}

static void on_before_sleep(uv_prepare_t *handle)
{
    Server *server = CONTAINER_OF(handle, Server, before_sleep);
    App *app = server->app;
    Runtime *runtime = &app->runtime;
    uint64_t now = uv_now(&server->loop);
    run_deadlines(&runtime->deadlines, now);
    if (memory_take_shortage())
        memory_budget_shrink(runtime);
    listeners_resume(&server->listeners);
    uint64_t due =
        scheduler_serve(&server->connections) ? now : deadlines_next(&runtime->deadlines);
    if (due < server->timer_due) {
        server->timer_due = due;
        uv_timer_start(&server->timer, on_timer, due > now ? due - now : 0, 0);
    }
    meter_time(&runtime->meter.loop_delay, uv_hrtime() / 1000000 - now);
    if (runtime->stopping && app_is_idle(app) && !server->connections.count &&
        cluster_has_left(app->cluster))
        uv_stop(&server->loop);
}

static void on_signal(uv_signal_t *handle, int number)
{
    Server *server = handle->data;
    if (server->app->runtime.stopping)
        return;
    if (number == SIGHUP) {
        reload_begin(&server->app->sessions, NULL);
        return;
    }
    log_info("stopping", "stopping on %s", number == SIGINT ? "SIGINT" : "SIGTERM");
    listeners_close(&server->listeners);
    server->app->runtime.deadlines.now = uv_now(&server->loop);
    app_stop(server->app);
    scheduler_stop(&server->connections);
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

static bool serve(Server *server)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    App *app = server->app;
    Runtime *runtime = &app->runtime;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        server->signals[i].data = server;
        uv_signal_start(&server->signals[i], on_signal, numbers[i]);
    }
    uv_timer_init(&server->loop, &server->timer);
    uv_prepare_init(&server->loop, &server->before_sleep);
    uv_prepare_start(&server->before_sleep, on_before_sleep);
    workers_init(&server->workers, &server->loop, &runtime->deadlines.now);
    runtime->host = (Host){server,      submit,   cancel,           unix_time,
                           nanoseconds, open_bus, load_certificate, offer_certificate};
    server->app->runtime.deadlines.now = uv_now(&server->loop);
    Buffer error = {0};
    bool opened = app_init(app, &error);
    if (opened) {
        listeners_announce(&server->listeners);
    } else {
        fprintf(stderr, "oraksil: cannot use the store: %s\n", buffer_string(&error));
        app_stop(app);
    }
    buffer_fini(&error);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        uv_close((uv_handle_t *)&server->signals[i], NULL);
    uv_close((uv_handle_t *)&server->timer, NULL);
    uv_close((uv_handle_t *)&server->before_sleep, NULL);
    workers_fini(&server->workers);
    app_fini(app);
    if (app->players.saver.gave_up)
        log_error("unsaved", "stopped with results that the store did not take");
    return opened && !app->players.saver.gave_up;
}

static bool take_certificate(Server *server)
{
    Report report = {0};
    server->acceptor.certificate = load_certificate(server, &report);
    bool sound = !report.fault_count;
    if (!sound)
        fprintf(stderr, "oraksil: %s", buffer_string(&report.faults));
    report_fini(&report);
    return sound;
}

static bool can_serve_web(const Ports *ports)
{
    if (web_is_built ||
        (ports->numbers[PORT_WEB] == PORT_OFF && ports->numbers[PORT_METRICS] == PORT_OFF))
        return true;
    fputs("oraksil: this oraksil was built without llhttp, wslay or OpenSSL, and so has no web or "
          "metrics port\n",
          stderr);
    return false;
}

static void prepare_the_heap(void)
{
    // Each time the heap grows or shrinks, the loop may wait for a hash to map its 64 MiB.
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    mallopt(M_TOP_PAD, 2 << 20);
    // An arena for each thread would take 64 MiB of address space, and keep what others could use.
    mallopt(M_ARENA_MAX, 1);
    memory_keep_reserve();
}

int server_run(const Ports *ports, App *app)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // a store at the file size limit is a failing store, not a crash
    prepare_the_heap();
    Server *server = memory_zeroed(sizeof *server);
    server->app = app;
    server->timer_due = DEADLINE_NEVER;
    server->acceptor = (Acceptor){.connections = &server->connections, .ports = ports};
    server->connections.sessions = &app->sessions;
    server->connections.runtime = &app->runtime;
    server->connections.most = connections_that_fit((size_t)app->runtime.limits.connections);
    uv_loop_init(&server->loop);
    bool served = take_certificate(server) && can_serve_web(ports) &&
                  listeners_open(&server->listeners, &server->loop, &server->acceptor) &&
                  serve(server);
    listeners_close(&server->listeners);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    scheduler_fini(&server->connections);
    tls_unload(server->acceptor.certificate);
    free(server);
    return served ? EXIT_SUCCESS : EXIT_FAILURE;
}
