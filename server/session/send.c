#include "server/session/send.h"

#include "common/log.h"
#include "server/session/commit_wait.h"
#include "server/session/task.h"

const Field dismissal_fields[] = {FIELD(Dismissal, limit, AS_STRING, .optional = true),
                                  FIELD(Dismissal, reason, AS_STRING, .optional = true),
                                  FIELD(Dismissal, ends_at, AS_INT, .optional = true),
                                  {0}};
const Message push_shutdown = {EMPTY_MESSAGE("shutdown", "push.shutdown")};
const Message push_replaced = {EMPTY_MESSAGE("replaced", "push.replaced")};
const Message push_too_slow = {EMPTY_MESSAGE("too_slow", "push.too_slow")};
const Message push_full = {DISMISSAL("full", "push.full")};

Format session_format(const Session *session)
{
    return (Format){session->codec->kind, session->screen, .scratch = &session->sessions->rendered};
}

Format session_open_reply(Session *session, Buffer *out)
{
    Format format = session_format(session);
    if (format.codec->open_reply)
        format.codec->open_reply(session, &format, out);
    return format;
}

void session_reply(Session *session, const Message *message, const void *object)
{
    Format format = session_open_reply(session, &session->output.bytes);
    format.codec->render_reply(&format, (Value){message, object}, &session->output.bytes);
}

void session_reply_saved(Session *session, const Player *player, const Message *message,
                         const void *object)
{
    size_t start = session->output.bytes.length;
    session_reply(session, message, object);
    commit_wait_add(session, start, player);
}

void session_refuse(Session *session, const Refusal *refusal)
{
    if (!session->peer.is_proxy) // its home counts it
        meter_refusal(&session->runtime->meter, refusal->kind->name);
    session->codec->kind->refuse(session, refusal);
}

void session_refuse_as(Session *session, const Message *kind, const char *subject)
{
    Refusal refusal;
    refusal_set(&refusal, kind, subject);
    session_refuse(session, &refusal);
}

static const Buffer *render_push(Session *session, Value value)
{
    Buffer *bytes = &session->sessions->pushed;
    bytes->length = 0;
    Format format = session_format(session);
    format.codec->render_push(&format, value, bytes);
    return bytes;
}

static void append_push(Session *session, const Buffer *bytes, const Player *awaited, bool unsaved)
{
    const CodecKind *codec = session->codec->kind;
    session_wake(session);
    if (!bytes->length)
        return;
    session->sessions->pushes++;
    if (codec->interrupt)
        codec->interrupt(session);
    size_t start = session->output.bytes.length;
    buffer_append(&session->output.bytes, bytes->data, bytes->length);
    commit_wait_add(session, start, awaited);
    if (unsaved)
        commit_wait_mark(session, session->output.bytes.length);
    if (codec->interactive && !session->answering)
        session_prompt(session);
}

static bool takes_pushes(Session *session)
{
    size_t most = (size_t)session->runtime->limits.output_kb << 10;
    if (memory_budget_is_overdrawn(session->peer.quota))
        most = MIN(most, SESSION_OUTPUT_PAUSE);
    if (output_waiting(&session->output) > most)
        session_dismiss(session, &push_too_slow);
    return !session->closing;
}

void session_push_saved(Session *session, const Player *player, const Message *message,
                        const void *object)
{
    if (takes_pushes(session))
        append_push(session, render_push(session, (Value){message, object}), player, false);
}

void session_push(Session *session, const Message *message, const void *object)
{
    session_push_saved(session, NULL, message, object);
}

void session_push_rendered(Session *session, const Buffer *bytes)
{
    if (takes_pushes(session))
        append_push(session, bytes, NULL, false);
}

void session_relay(Session *session, Value value, bool is_reply, bool unsaved)
{
    // So that a result is in the player's stats by the time that it is shown.
    const Player *awaited =
        !unsaved && saver_is_refreshing(session->player) ? session->player : NULL;
    if (!is_reply && takes_pushes(session))
        append_push(session, render_push(session, value), awaited, unsaved);
    if (!is_reply)
        return;
    session_reply_saved(session, awaited, value.message, value.object);
    if (unsaved)
        commit_wait_mark(session, session->output.bytes.length);
    session_wake(session);
}

void session_prompt(Session *session)
{
    if (session->codec->kind->prompt && !session->task && !session->closing)
        session->codec->kind->prompt(session);
}

void session_redraw(Session *session)
{
    if (session->codec->kind->redraw)
        session->codec->kind->redraw(session);
}

void session_close(Session *session)
{
    session->closing = true;
    if (session->codec->kind->close)
        session->codec->kind->close(session);
    if (session->task)
        task_orphan(session->task);
    session_wake(session);
}

void session_dismiss_with(Session *session, const Message *message, const Dismissal *dismissal)
{
    if (session->closing)
        return;
    grace_forbid(session->player);
    session_close(session);
    append_push(session, render_push(session, (Value){message, dismissal}), NULL, false);
}

void session_dismiss(Session *session, const Message *message)
{
    session_dismiss_with(session, message, &(Dismissal){0});
}

void session_evict(Session *session)
{
    if (!session->closing)
        session_log(session, "evicted", player_name(session->player),
                    "disconnected for holding the most memory");
    session_dismiss_with(session, &push_full, &(Dismissal){.limit = "memory"});
}

const char *session_address(const Session *session)
{
    return session->peer.address ? session->peer.address->subject : NULL;
}

void session_log(const Session *session, const char *event, const char *name, const char *message)
{
    log_write(&(LogEntry){"info", event, name, session_address(session)}, "%s", message);
}

Screen session_bare_screen(const Session *session)
{
    return (Screen){.language = session->screen.language};
}
