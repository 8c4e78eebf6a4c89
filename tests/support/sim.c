#include "tests/support/sim.h"

#include <stdarg.h>
#include <stdio.h>

#include "server/app/app.h"
#include "server/codecs/codecs.h"
#include "server/players/loader.h"
#include "server/rooms/member.h"
#include "server/session/abuse_limits.h"
#include "server/store/internal.h"
#include "tests/support/sim_bus.h"
#include "tests/support/sim_store.h"

static void submit(void *sim, Job *job)
{
    fair_queue_add(&((Sim *)sim)->jobs[job->lane], &job->waiting, job->rank);
}

static void cancel(void *context, Job *job)
{
    Sim *sim = context;
    if (!job->waiting.queued)
        return;
    fair_queue_remove(&sim->jobs[job->lane], &job->waiting);
    list_append(&sim->cancelled, &job->waiting.link);
}

static uint64_t nanoseconds(void *context)
{
    Sim *sim = context;
    return sim->work_ns += sim->ns_a_look;
}

static int64_t unix_time(void *sim)
{
    return ((Sim *)sim)->first->unix_ms / 1000;
}

static Sim *sim_of(const SimClient *client)
{
    return CONTAINER_OF(client->session.sessions, Sim, app.sessions);
}

static ClusterBus *open_bus(void *sim, BusRound *round, Buffer *error)
{
    (void)error;
    return ((Sim *)sim)->shares_store ? sim_bus_open(sim, round) : NULL;
}

// One file has one connection, which the nodes take turns at, each with an epoch of its own.
static Store *open_store(const Sim *sim)
{
    if (sim == sim->first)
        return store_open(test_path("store.db"), &(Buffer){0});
    Store *store = memory_copy(sim->first->app.runtime.store, sizeof *store);
    store->epoch = epoch_create(store->sql);
    REQUIRE(sql_end(store->sql));
    return store;
}

static void start_app(Sim *sim)
{
    const Content *content = fixture_content();
    sim->app = (App){{
        .host = {sim, submit, cancel, unix_time, nanoseconds, open_bus},
        .store = open_store(sim),
        .content = content,
        .limits = LIMITS_USUAL,
        .language = languages_find(&content->languages, "en"),
        .deadlines.now = (uint64_t)sim->first->unix_ms,
    }};
    sim->app.runtime.limits.idle_seconds = INT32_MAX; // days pass here
    REQUIRE(sim->app.runtime.store);
    REQUIRE(app_init(&sim->app, &(Buffer){0}));
}

static void stop_app(Sim *sim)
{
    App *app = &sim->app;
    memset(sim->stalled, 0, sizeof sim->stalled);
    sim->paused = false;
    sim->store_fault = sim->dead ? STORE_IS_AWAY : STORE_WORKS;
    if (sim->bus)
        sim_bus_cut(sim, false);
    app_stop(app);
    sim_settle(sim);
    while (sim->shares_store && !app_is_idle(app)) // it may wait for another node
        sim_pass(sim, 100);
    REQUIRE(app_is_idle(app) && (sim->dead || !app->players.by_id));
    while (!cluster_has_left(app->cluster))
        sim_settle(sim);
    app_fini(app);
    REQUIRE(app->runtime.memory.used == 0);
    if (sim == sim->first)
        store_close(app->runtime.store);
    else
        free(app->runtime.store);
    sim->dead = false;
    sim->store_fault = STORE_WORKS;
}

static void destroy(void *argument)
{
    Sim *sim = argument;
    stop_app(sim);
    if (sim == sim->first)
        return;
    sim->paused = true;
    Sim *before = sim->first;
    while (before->next != sim)
        before = before->next;
    before->next = sim->next;
}

static void serve(Session *session);

static Sim *create(Sim *first, bool shares_store)
{
    fixture_content(); // first, so that it is released last
    Sim *sim = test_keep(memory_zeroed(sizeof *sim));
    sim->first = first ? first : sim;
    while (first && first->next)
        first = first->next;
    if (first)
        first->next = sim;
    sim->shares_store = shares_store;
    sim->unix_ms = INT64_C(1800000000000); // 2027-01-15 08:00 UTC
    sim->ns_a_look = 1000;
    sim->serve = serve;
    start_app(sim);
    test_defer(destroy, sim);
    return sim;
}

Sim *sim_create(void)
{
    return create(NULL, false);
}

Sim *sim_create_node(Sim *first)
{
    Sim *sim = create(first, true);
    sim_settle(sim);
    return sim;
}

void sim_restart(Sim *sim)
{
    stop_app(sim);
    start_app(sim);
}

void sim_kill_and_restart(Sim *sim)
{
    sim->dead = true;
    sim_bus_give_up(sim);
    sim_restart(sim);
}

size_t sim_feed(SimClient *client, const char *bytes, size_t length)
{
    return session_feed(&client->session, bytes, length, sim_of(client)->work_ns);
}

static void serve(Session *session)
{
    SimClient *client = CONTAINER_OF(session, SimClient, session);
    Buffer *unsent = &client->unsent;
    if (unsent->length)
        buffer_splice(unsent, 0, sim_feed(client, unsent->data, unsent->length), NULL, 0);
    for (Span ready; !client->deaf && (ready = output_sendable(&session->output)).count;) {
        buffer_append(&client->received, ready.items, ready.count);
        output_sent(session, ready.count);
    }
    if (session->closing)
        session_leave(session);
    if (session->closing && output_is_empty(&session->output))
        sim_disconnect(client);
    else if (unsent->length && session_accepts_input(session))
        session_wake(session);
}

bool sim_step(Sim *sim, Lane lane)
{
    FairLink *next = fair_queue_take(&sim->jobs[lane]);
    if (!next)
        return false;
    if (lane == LANE_STORE && sim->store_fault)
        sim_store_run_with_fault(sim, CONTAINER_OF(next, Job, waiting));
    else
        job_run(CONTAINER_OF(next, Job, waiting));
    sim->steps[lane]++;
    job_complete(CONTAINER_OF(next, Job, waiting));
    return true;
}

static bool step_any(Sim *sim)
{
    static const Lane lanes[] = {LANE_THINK, LANE_HASH, LANE_RENDER, LANE_STORE};
    Job *cancelled = LIST_ITEM(sim->cancelled.first, Job, waiting.link);
    if (cancelled) {
        list_remove(&sim->cancelled, &cancelled->waiting.link);
        job_complete(cancelled);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        if (!sim->stalled[lanes[i]] && sim_step(sim, lanes[i]))
            return true;
    return false;
}

static void settle_node(Sim *sim)
{
    App *app = &sim->app;
    app->runtime.deadlines.now = (uint64_t)sim->first->unix_ms;
    for (;;) {
        while (deadlines_run_next(&app->runtime.deadlines))
            continue;
        if (sessions_have_work(&app->sessions))
            sessions_serve_woken(&app->sessions, sim->serve);
        else if (!step_any(sim))
            return;
    }
}

// A message leaves with the second exchange after it was written.
void sim_settle(Sim *sim)
{
    for (int quiet_passes = 0; quiet_passes < (sim->shares_store ? 3 : 1); quiet_passes++) {
        for (Sim *node = sim->first; node; node = node->next) {
            if (node->paused)
                continue;
            settle_node(node);
            if (node->bus && sim_step(node, LANE_BUS) && sim_bus_was_busy(node))
                quiet_passes = -1;
            settle_node(node);
        }
    }
}

void sim_pass(Sim *sim, int64_t milliseconds)
{
    Sim *first = sim->first;
    sim_settle(sim);
    for (uint64_t end = (uint64_t)(first->unix_ms + milliseconds); (uint64_t)first->unix_ms < end;
         sim_settle(sim)) {
        uint64_t next = end;
        for (const Sim *node = first; node; node = node->next)
            if (!node->paused)
                next = MIN(next, deadlines_next(&node->app.runtime.deadlines));
        first->unix_ms = (int64_t)next;
    }
}

Match *sim_match(const SimClient *client)
{
    const Player *player = client->session.player;
    if (!player || player->current)
        return player ? player->current : NULL;
    return member_of(player) ? member_of(player)->room->match : NULL;
}

void sim_disconnect(SimClient *client)
{
    if (client->gone)
        return;
    session_fini(&client->session);
    peer_close(&client->session.peer);
    client->gone = true;
}

static void client_fini(void *argument)
{
    SimClient *client = argument;
    sim_disconnect(client);
    buffer_fini(&client->unsent);
    buffer_fini(&client->received);
}

static SimClient *arrive(Sim *sim, Audience audience, Peer peer)
{
    SimClient *client = test_keep(memory_zeroed(sizeof *client));
    session_init(&client->session, &sim->app.sessions, peer, codec_create(audience),
                 player_create_guest(&sim->app.players));
    if (abuse_admit(&client->session))
        session_greet(&client->session);
    session_wake(&client->session);
    test_defer(client_fini, client);
    sim_settle(sim);
    return client;
}

SimClient *sim_connect_operator(Sim *sim)
{
    Peer peer = peer_open_local(&sim->app.runtime);
    peer.is_operator = true;
    return arrive(sim, AUDIENCE_JSON, peer);
}

SimClient *sim_connect(Sim *sim, Audience audience)
{
    SimClient *client = sim_connect_from(sim, audience, "127.0.0.1", false);
    sim_take(client);
    return client;
}

SimClient *sim_connect_from(Sim *sim, Audience audience, const char *address, bool encrypted)
{
    Address parsed;
    REQUIRE(address_parse(address, &parsed, &(int){0}));
    return arrive(sim, audience, peer_open(&sim->app.runtime, &parsed, encrypted));
}

SimClient *sim_connect_account(Sim *sim, const char *name)
{
    SimClient *client = sim_connect(sim, AUDIENCE_JSON);
    Store *store = sim->app.runtime.store;
    Account account = {.id = client->session.player->id};
    SET_STRING(account.name, name);
    if (store_find_account(store, name, &account) != STORE_OK)
        REQUIRE(store_create_account(store, name, &account) == STORE_OK);
    Loader loader = {0};
    while (!loader.complete)
        REQUIRE(loader_step(&loader, store, sim->app.runtime.content, account.id) == STORE_OK);
    session_become(&client->session, loader_install(&loader, &sim->app.players, &account));
    member_rejoin(&client->session, &client->session);
    loader_fini(&loader);
    return client;
}

void sim_send(SimClient *client, const char *line)
{
    buffer_printf(&client->unsent, "%s\n", json_quotes(FORMAT("%s", line)));
    if (!client->gone)
        session_wake(&client->session);
}

const char *sim_take(SimClient *client)
{
    const char *text = FORMAT("%s", buffer_string(&client->received));
    client->received.length = 0;
    return text;
}

const cJSON *sim_ask(SimClient *client, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *request;
    REQUIRE(vasprintf(&request, format, arguments) >= 0);
    va_end(arguments);
    sim_send(client, test_keep(request));
    sim_settle(sim_of(client));
    Buffer *received = &client->received;
    while (client->unsent.length && client->session.throttle)
        sim_pass(sim_of(client), 1);
    const char *line = strstr(buffer_string(received), "{\"ok\":");
    if (!line)
        test_fail(__FILE__, __LINE__, FORMAT("no reply to %s in", request), received->data);
    size_t length = strcspn(line, "\n") + 1;
    const cJSON *reply = json_traffic(json_parse(FORMAT("%.*s", (int)length, line)));
    buffer_splice(received, (size_t)(line - received->data), length, NULL, 0);
    return reply;
}

const char *sim_type(SimClient *client, const char *line)
{
    sim_send(client, line);
    sim_settle(sim_of(client));
    return sim_take(client);
}
