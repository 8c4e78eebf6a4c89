#include "server/core/session.h"

#include <sys/param.h>

#include "common/log.h"
#include "server/core/admin.h"
#include "server/core/away.h"
#include "server/core/command.h"
#include "server/core/holds.h"
#include "server/core/house_bot.h"
#include "server/core/linger.h"
#include "server/core/output.h"
#include "server/core/patience.h"
#include "server/core/player.h"
#include "server/core/question.h"
#include "server/core/sanctions.h"
#include "server/core/table.h"
#include "server/core/task.h"
#include "server/core/text_codec.h"
#include "server/core/throttle.h"
#include "server/core/watching.h"

const Message push_shutdown = {EMPTY_MESSAGE("shutdown", "push.shutdown")};
const Message push_replaced = {EMPTY_MESSAGE("replaced", "push.replaced")};
static const Message push_too_slow = {EMPTY_MESSAGE("too_slow", "push.too_slow")};
const Field parting_fields[] = {FIELD(Parting, limit, AS_STRING, .optional = true),
                                FIELD(Parting, reason, AS_STRING, .optional = true),
                                FIELD(Parting, ends_at, AS_INT, .optional = true),
                                {0}};
const Message push_full = {PARTING("full", "push.full")};

const Message *const session_messages[] = {
    &push_shutdown,      &push_replaced,        &push_full,
    &push_too_slow,      &push_timed_out,       &push_banned,
    &push_announced,     &push_disconnected,    &refusal_too_fast,
    &refusal_cleartext,  &refusal_plays_only,   &refusal_muted,
    &refusal_unknown_op, &refusal_unknown_game, &refusal_guest,
    &refusal_busy,       &refusal_memory,       &refusal_store_failed,
    &text_banner,        &text_unsaved,         &text_prompt,
    &text_suggestion,    &text_unknown_command, &question_prompt,
    &question_mismatch,  &question_cancelled,   NULL};

bool session_is_seen(const Session *session)
{
    return !session->peer.is_operator && !session->peer.stands_in;
}

static List *list_of(const Session *session)
{
    return session_is_seen(session) ? &session->arcade->sessions : &session->arcade->backstage;
}

void session_init(Session *session, Arcade *arcade, Audience audience, Peer peer)
{
    *session = (Session){
        .arcade = arcade,
        .codec = audience == AUDIENCE_JSON ? &json_codec : &text_codec,
        .peer = peer,
        .screen = {.language = arcade->language, .color = audience == AUDIENCE_PERSON},
        .audience = audience,
        .hears_lobby = audience == AUDIENCE_PERSON,
    };
    list_append(list_of(session), &session->link);
    if (session_is_seen(session))
        channel_subscribe(&arcade->everybody, &session->subscription);
    session_become(session, player_create(arcade));
    patience_note_input(session, true);
    throttle_init(session);
}

void session_greet(Session *session)
{
    session->codec->greet(session);
    session_prompt(session);
}

void session_leave(Session *session)
{
    if (session->task)
        task_orphan(session->task);
    session_become(session, NULL);
}

void session_fini(Session *session)
{
    session_leave(session);
    question_drop(session);
    list_remove(list_of(session), &session->link);
    if (session_is_seen(session))
        channel_unsubscribe(&session->arcade->everybody, &session->subscription);
    throttle_fini(session);
    deadline_cancel(&session->arcade->deadlines, &session->patience);
    list_exclude(&session->arcade->woken, &session->woken);
    holds_fini(session);
    framer_fini(&session->framer);
    output_fini(session);
    free(session->id_string);
}

void session_become(Session *session, Player *player)
{
    Player *former = session->player;
    if (former == player)
        return;
    Session *older = player ? player->session : NULL;
    away_end(session, (Departure){.lingers = !player && former && former->linger});
    if (former)
        former->current = session->match ? session->match->id : 0;
    if (older) {
        player->current = older->match ? older->match->id : 0;
        session_dismiss(older, &push_replaced);
        away_end(older, (Departure){.lingers = true});
        older->player = NULL;
        older->match = NULL;
    }
    session->player = player;
    session->plays_only = session->by_token = false;
    session->match = NULL;
    if (player) {
        member_catch_up(player->member); // what it missed is not for this session
        player->session = session;
        linger_pause(player);
        charge_move(&player->charge, session->peer.quota);
        if (player->member)
            house_bots_think(player->member->room);
    }
    if (!former)
        return;
    former->session = NULL;
    if (player) // it has logged out, or in as another
        linger_forbid(former);
    linger_begin(former);
    watching_end(former);
    if (former->member)
        member_disconnect(former->member);
    else
        player_release(former);
}

// An address that holds too much gets one turn's output at a time.
static size_t output_pause(const Session *session)
{
    return memory_budget_is_overdrawn(session->peer.quota) ? SESSION_BYTES_A_TURN
                                                           : SESSION_OUTPUT_PAUSE;
}

bool session_accepts_input(const Session *session)
{
    size_t waiting = output_waiting(session);
    return !session->task && !session->closing && !session->throttle && !session->spool &&
           (waiting < SESSION_BYTES_A_TURN || waiting < output_pause(session));
}

static void take_frame(Session *session, const Frame *frame)
{
    session->refused = session->guessed_room = false;
    session->answering = true;
    session->arcade->throttle_ms = 0;
    member_catch_up(session->player->member);
    session->arcade->meter.requests += frame->type == FRAME_LINE;
    if (frame->type == FRAME_LINE)
        session->prompted = false; // the user's Enter has ended the prompt's line
    if (frame->type == FRAME_END)
        command_quit.run(session, NULL);
    else if (frame->type == FRAME_TOO_LONG)
        session_refuse(session,
                       &(Refusal){.kind = &refusal_line_too_long, .max = FRAMER_LONGEST_LINE});
    else
        session->codec->read(session, frame);
    session->answering = false;
    session_prompt(session);
    throttle_apply(session);
}

size_t session_feed(Session *session, const char *bytes, size_t length, uint64_t began_ns)
{
    enum { CHEAP_LINES_A_LOOK = 8, CHEAP_BYTES = 1024 };
    const Arcade *arcade = session->arcade;
    const char *at = bytes, *end = bytes + length;
    size_t enough = session->output.length + SESSION_BYTES_A_TURN;
    bool ended_a_line = false;
    for (int lines = 1; at < end && session_accepts_input(session); lines++) {
        size_t written = session->output.length;
        uint64_t pushes = arcade->pushes;
        Frame frame = framer_next(&session->framer, &at, end, &session->output);
        ended_a_line |= frame.type == FRAME_LINE;
        if (frame.type != FRAME_NONE)
            take_frame(session, &frame);
        if (at == end || lines == SESSION_LINES_A_TURN || session->output.length >= enough)
            break;
        // Looking at the clock would be a twentieth of a cheap request.
        bool cheap = frame.length < CHEAP_BYTES && session->output.length - written < CHEAP_BYTES &&
                     arcade->pushes == pushes;
        if ((!cheap || lines % CHEAP_LINES_A_LOOK == 0) &&
            arcade_nanoseconds(arcade) - began_ns >= SESSION_NS_A_TURN)
            break;
    }
    framer_rest(&session->framer);
    patience_note_input(session, ended_a_line);
    return (size_t)(at - bytes);
}

void session_end_input(Session *session)
{
    Frame frame = framer_finish(&session->framer);
    if (frame.type == FRAME_NONE && session->audience == AUDIENCE_PERSON)
        frame.type = FRAME_END;
    if (frame.type == FRAME_NONE)
        session_close(session);
    else
        take_frame(session, &frame);
}

void session_reply(Session *session, const Message *message, const void *object)
{
    Format format = session_format(session);
    session->codec->open_reply(session, &session->output);
    session->codec->render_reply(&format, (Value){message, object}, &session->output);
}

void session_reply_saved(Session *session, const Player *player, const Message *message,
                         const void *object)
{
    size_t start = session->output.length;
    session_reply(session, message, object);
    holds_add(session, start, player);
}

void session_refuse(Session *session, const Refusal *refusal)
{
    meter_refusal(&session->arcade->meter, refusal->kind->name);
    session->refused = true;
    session->codec->refuse(session, refusal);
}

void session_refuse_as(Session *session, const Message *kind, const char *subject)
{
    Refusal refusal;
    refusal_set(&refusal, kind, subject);
    session_refuse(session, &refusal);
}

static const Buffer *render_push(Session *session, const Message *message, const void *object)
{
    Buffer *bytes = &session->arcade->pushed;
    bytes->length = 0;
    Format format = session_format(session);
    session->codec->render_push(&format, (Value){message, object}, bytes);
    return bytes;
}

static void append_push(Session *session, const Buffer *bytes, const Player *awaited)
{
    if (!bytes->length)
        return;
    session->arcade->pushes++;
    if (session->codec->interrupt)
        session->codec->interrupt(session);
    size_t start = session->output.length;
    buffer_append(&session->output, bytes->data, bytes->length);
    holds_add(session, start, awaited);
    if (session->audience == AUDIENCE_PERSON && !session->answering)
        session_prompt(session);
}

static bool takes_pushes(Session *session)
{
    size_t most = (size_t)session->arcade->limits.output_kb << 10;
    if (memory_budget_is_overdrawn(session->peer.quota))
        most = MIN(most, SESSION_OUTPUT_PAUSE);
    if (output_waiting(session) > most)
        session_dismiss(session, &push_too_slow);
    return !session->closing;
}

void session_push_saved(Session *session, const Player *player, const Message *message,
                        const void *object)
{
    if (!takes_pushes(session))
        return;
    append_push(session, render_push(session, message, object), player);
    session_wake(session);
}

void session_push(Session *session, const Message *message, const void *object)
{
    session_push_saved(session, NULL, message, object);
}

void session_push_rendered(Session *session, const Buffer *bytes)
{
    if (!takes_pushes(session))
        return;
    append_push(session, bytes, NULL);
    session_wake(session);
}

void session_relay(Session *session, const char *output)
{
    if (!*output || !takes_pushes(session))
        return;
    session->codec->relay(session, output);
    session_prompt(session);
    session_wake(session);
}

void session_wake(Session *session)
{
    list_include(&session->arcade->woken, &session->woken);
}

void session_prompt(Session *session)
{
    if (session->codec->prompt && !session->task && !session->closing && !session->peer.stands_in)
        session->codec->prompt(session);
}

void session_redraw(Session *session)
{
    if (session->codec->redraw)
        session->codec->redraw(session);
}

void session_close(Session *session)
{
    session->closing = true;
    question_drop(session);
    if (session->task)
        task_orphan(session->task);
    session_wake(session);
}

void session_dismiss_with(Session *session, const Message *message, const Parting *parting)
{
    if (session->closing)
        return;
    linger_forbid(session->player);
    session_close(session);
    append_push(session, render_push(session, message, parting), NULL);
}

void session_dismiss(Session *session, const Message *message)
{
    session_dismiss_with(session, message, &(Parting){0});
}

void session_evict(Session *session)
{
    if (!session->closing)
        session_log(session, "evicted", player_name(session->player),
                    "disconnected for holding the most memory");
    session_dismiss_with(session, &push_full, &(Parting){.limit = "memory"});
}

const char *session_address(const Session *session)
{
    return session->peer.tab ? session->peer.tab->subject : NULL;
}

void session_log(const Session *session, const char *event, const char *name, const char *message)
{
    log_write(&(LogEntry){"info", event, name, session_address(session)}, "%s", message);
}

Format session_format(const Session *session)
{
    return (Format){.screen = session->screen,
                    .audience = session->audience,
                    .charset = session->framer.charset,
                    .with_text = session->with_text,
                    .relayed = session->peer.stands_in,
                    .scratch = &session->arcade->rendered};
}

Screen session_bare_screen(const Session *session)
{
    return (Screen){.language = session->screen.language};
}

Match *session_live_match(const Session *session)
{
    Match *match = session->match;
    if (!match || match->status != STATUS_PLAYING)
        return NULL;
    return !match->seats || table_is_seated(session->player->member) ? match : NULL;
}
