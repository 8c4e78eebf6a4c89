#include "tests/support/stage.h"

#include <stdarg.h>
#include <stdio.h>

#include "server/core/guard.h"
#include "server/core/loader.h"
#include "server/core/output.h"
#include "server/core/player.h"

static void submit(void *stage, Job *job)
{
    fair_queue_add(&((Stage *)stage)->jobs[job->lane], &job->waiting, job->rank);
}

static void cancel(void *context, Job *job)
{
    Stage *stage = context;
    if (!job->waiting.queued)
        return;
    fair_queue_remove(&stage->jobs[job->lane], &job->waiting);
    list_append(&stage->cancelled, &job->waiting.link);
}

static uint64_t nanoseconds(void *context)
{
    Stage *stage = context;
    return stage->work_ns += stage->ns_a_look;
}

static int64_t unix_time(void *stage)
{
    return ((Stage *)stage)->unix_ms / 1000;
}

static Stage *stage_of(const Visitor *visitor)
{
    return CONTAINER_OF(visitor->session.arcade, Stage, arcade);
}

static void open_arcade(Stage *stage)
{
    const Content *content = fixture_content();
    stage->arcade = (Arcade){
        .host = {.context = stage,
                 .submit = submit,
                 .cancel = cancel,
                 .unix_time = unix_time,
                 .nanoseconds = nanoseconds},
        .store = store_open(test_path("store.db"), &(Buffer){0}),
        .content = content,
        .limits = LIMITS_USUAL,
        .language = texts_language(&content->texts, "en"),
        .deadlines.now = (uint64_t)stage->unix_ms,
    };
    stage->arcade.limits.idle_seconds = INT32_MAX; // days pass on a stage
    REQUIRE(stage->arcade.store);
    REQUIRE(arcade_init(&stage->arcade, &(Buffer){0}));
}

static void close_arcade(void *argument)
{
    Stage *stage = argument;
    memset(stage->stalled, 0, sizeof stage->stalled);
    arcade_stop(&stage->arcade);
    stage_settle(stage);
    REQUIRE(arcade_is_idle(&stage->arcade) && !stage->arcade.registrations);
    arcade_fini(&stage->arcade);
    REQUIRE(stage->arcade.memory.used == 0);
    store_close(stage->arcade.store);
}

static void serve(Session *session);

Stage *stage_create(void)
{
    fixture_content(); // first, so that it is released last
    Stage *stage = test_keep(memory_zeroed(sizeof *stage));
    stage->unix_ms = INT64_C(1800000000000); // 2027-01-15 08:00 UTC
    stage->ns_a_look = 1000;
    stage->serve = serve;
    open_arcade(stage);
    test_defer(close_arcade, stage);
    return stage;
}

void stage_restart(Stage *stage)
{
    close_arcade(stage);
    open_arcade(stage);
}

size_t visitor_feed(Visitor *visitor, const char *bytes, size_t length)
{
    return session_feed(&visitor->session, bytes, length, stage_of(visitor)->work_ns);
}

static void serve(Session *session)
{
    Visitor *visitor = CONTAINER_OF(session, Visitor, session);
    Buffer *unsent = &visitor->unsent;
    if (unsent->length)
        buffer_splice(unsent, 0, visitor_feed(visitor, unsent->data, unsent->length), NULL, 0);
    for (Span ready; !visitor->deaf && (ready = output_sendable(session)).count;) {
        buffer_append(&visitor->received, ready.items, ready.count);
        output_sent(session, ready.count);
    }
    if (session->closing)
        session_leave(session);
    if (session->closing && output_is_empty(session))
        visitor_leave(visitor);
    else if (unsent->length && session_accepts_input(session))
        session_wake(session);
}

bool stage_step(Stage *stage, Lane lane)
{
    FairLink *next = fair_queue_take(&stage->jobs[lane]);
    if (!next)
        return false;
    job_run(CONTAINER_OF(next, Job, waiting));
    stage->steps[lane]++;
    job_complete(CONTAINER_OF(next, Job, waiting));
    return true;
}

static bool step_any(Stage *stage)
{
    static const Lane lanes[] = {LANE_THINK, LANE_HASH, LANE_RENDER, LANE_STORE};
    Job *cancelled = LIST_ITEM(stage->cancelled.first, Job, waiting.link);
    if (cancelled) {
        list_remove(&stage->cancelled, &cancelled->waiting.link);
        job_complete(cancelled);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        if (!stage->stalled[lanes[i]] && stage_step(stage, lanes[i]))
            return true;
    return false;
}

void stage_settle(Stage *stage)
{
    Arcade *arcade = &stage->arcade;
    arcade->deadlines.now = (uint64_t)stage->unix_ms;
    for (;;) {
        while (deadlines_run_next(&arcade->deadlines))
            continue;
        if (arcade_has_woken(arcade))
            arcade_serve_woken(arcade, stage->serve);
        else if (!step_any(stage))
            return;
    }
}

void stage_pass(Stage *stage, int64_t milliseconds)
{
    stage_settle(stage);
    for (int64_t end = stage->unix_ms + milliseconds; stage->unix_ms < end; stage_settle(stage))
        stage->unix_ms = (int64_t)MIN((uint64_t)end, deadlines_next(&stage->arcade.deadlines));
}

void visitor_leave(Visitor *visitor)
{
    if (visitor->gone)
        return;
    session_fini(&visitor->session);
    guard_depart(&visitor->session.peer);
    visitor->gone = true;
}

static void visitor_fini(void *argument)
{
    Visitor *visitor = argument;
    visitor_leave(visitor);
    buffer_fini(&visitor->unsent);
    buffer_fini(&visitor->received);
}

static Visitor *arrive(Stage *stage, Audience audience, Peer peer)
{
    Visitor *visitor = test_keep(memory_zeroed(sizeof *visitor));
    session_init(&visitor->session, &stage->arcade, audience, peer);
    if (guard_admits(&visitor->session))
        session_greet(&visitor->session);
    session_wake(&visitor->session);
    test_defer(visitor_fini, visitor);
    stage_settle(stage);
    return visitor;
}

Visitor *visitor_operate(Stage *stage)
{
    Peer peer = guard_arrive_locally(&stage->arcade);
    peer.is_operator = true;
    return arrive(stage, AUDIENCE_JSON, peer);
}

Visitor *visitor_arrive(Stage *stage, Audience audience)
{
    Visitor *visitor = visitor_arrive_from(stage, audience, "127.0.0.1", false);
    visitor_take(visitor);
    return visitor;
}

Visitor *visitor_arrive_from(Stage *stage, Audience audience, const char *address, bool encrypted)
{
    Address parsed;
    REQUIRE(address_parse(address, &parsed, &(int){0}));
    return arrive(stage, audience, guard_arrive(&stage->arcade, &parsed, encrypted));
}

Visitor *visitor_member(Stage *stage, const char *name)
{
    Visitor *visitor = visitor_arrive(stage, AUDIENCE_JSON);
    Store *store = stage->arcade.store;
    Account account = {0};
    SET_STRING(account.name, name);
    if (store_find_account(store, name, &account) != STORE_OK)
        REQUIRE(store_create_account(store, name, &account) == STORE_OK);
    Loader loader = {0};
    while (!loader.complete)
        REQUIRE(loader_step(&loader, store, account.id) == STORE_OK);
    session_become(&visitor->session, loader_install(&loader, &stage->arcade, &account));
    loader_fini(&loader);
    return visitor;
}

void visitor_send(Visitor *visitor, const char *line)
{
    buffer_printf(&visitor->unsent, "%s\n", json_quotes(FORMAT("%s", line)));
    if (!visitor->gone)
        session_wake(&visitor->session);
}

const char *visitor_take(Visitor *visitor)
{
    const char *text = FORMAT("%s", buffer_string(&visitor->received));
    visitor->received.length = 0;
    return text;
}

const cJSON *visitor_ask(Visitor *visitor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *request;
    REQUIRE(vasprintf(&request, format, arguments) >= 0);
    va_end(arguments);
    visitor_send(visitor, test_keep(request));
    stage_settle(stage_of(visitor));
    Buffer *received = &visitor->received;
    while (visitor->unsent.length && visitor->session.throttle)
        stage_pass(stage_of(visitor), 1);
    const char *line = strstr(buffer_string(received), "{\"ok\":");
    if (!line)
        test_fail(__FILE__, __LINE__, FORMAT("no reply to %s in", request), received->data);
    size_t length = strcspn(line, "\n") + 1;
    const cJSON *reply = json_traffic(json_parse(FORMAT("%.*s", (int)length, line)));
    buffer_splice(received, (size_t)(line - received->data), length, NULL, 0);
    return reply;
}

const char *visitor_type(Visitor *visitor, const char *line)
{
    visitor_send(visitor, line);
    stage_settle(stage_of(visitor));
    return visitor_take(visitor);
}
