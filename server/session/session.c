#include "server/session/session.h"

#include "server/session/commit_wait.h"
#include "server/session/followers.h"
#include "server/session/idle_timeout.h"
#include "server/session/send.h"
#include "server/session/task.h"
#include "server/session/throttle.h"

static bool is_internal(const Session *session)
{
    return session->peer.is_operator || session->peer.is_proxy;
}

static List *list_of(const Session *session)
{
    return is_internal(session) ? &session->sessions->internal : &session->sessions->all;
}

void session_init(Session *session, Sessions *sessions, Peer peer, Codec *codec, Player *player)
{
    *session = (Session){
        .sessions = sessions,
        .runtime = sessions->runtime,
        .peer = peer,
        .codec = codec,
        .screen = {.language = sessions->runtime->language, .color = codec->kind->interactive},
        .hears_lobby = codec->kind->interactive,
    };
    list_append(list_of(session), &session->link);
    if (!is_internal(session))
        channel_subscribe(&sessions->everybody, &session->subscription);
    session_become(session, player);
    idle_timeout_note_input(session, true);
    throttle_init(session);
}

void session_greet(Session *session)
{
    if (session->codec->kind->greet)
        session->codec->kind->greet(session);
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
    if (session->codec->kind->destroy)
        session->codec->kind->destroy(session);
    list_remove(list_of(session), &session->link);
    if (!is_internal(session))
        channel_unsubscribe(&session->sessions->everybody, &session->subscription);
    throttle_fini(session);
    deadline_cancel(&session->runtime->deadlines, &session->idle.deadline);
    list_exclude(&session->sessions->woken, &session->woken);
    commit_wait_fini(session);
    output_fini(session);
}

void session_become(Session *session, Player *player)
{
    Player *former = session->player;
    if (former == player)
        return;
    if (player && player->session) {
        session_dismiss(player->session, &push_replaced);
        player->session->player = NULL;
    }
    session->player = player;
    session->plays_only = session->by_token = false;
    if (player) {
        place_catch_up(player); // what it missed is not for this session
        player->session = session;
        grace_pause(player);
        charge_move(&player->charge, session->peer.quota);
    }
    if (!former)
        return;
    former->session = NULL;
    if (player) // it has logged out, or in as another
        grace_forbid(former);
    grace_begin(former);
    followers_end(session->sessions, former);
    place_disconnect(former);
}

Player *sessions_find_player(const Sessions *sessions, const char *name)
{
    Player *player = player_find_named(sessions->players, name);
    return player && player->session && !is_internal(player->session) ? player : NULL;
}

void session_begin_request(Session *session)
{
    session->answering = true;
    session->sessions->throttle_ms = 0;
    place_catch_up(session->player);
}

void session_end_request(Session *session)
{
    session->answering = false;
    session_prompt(session);
    throttle_apply(session);
}

size_t session_feed(Session *session, const char *bytes, size_t length, uint64_t began_ns)
{
    enum { CHEAP_LINES_A_LOOK = 8, CHEAP_BYTES = 1024 };
    const Buffer *output = &session->output.bytes;
    const char *at = bytes, *end = bytes + length;
    size_t enough = output->length + SESSION_BYTES_A_TURN;
    bool ended_a_request = false;
    for (int lines = 1; at < end && session_accepts_input(session); lines++) {
        const char *start = at;
        size_t written = output->length;
        uint64_t pushes = session->sessions->pushes;
        ended_a_request |= session->codec->kind->read(session, &at, end);
        if (at == end || lines == SESSION_LINES_A_TURN || output->length >= enough)
            break;
        // Looking at the clock would be a twentieth of a cheap request.
        bool cheap = at - start < CHEAP_BYTES && output->length - written < CHEAP_BYTES &&
                     session->sessions->pushes == pushes;
        if ((!cheap || lines % CHEAP_LINES_A_LOOK == 0) &&
            runtime_nanoseconds(session->runtime) - began_ns >= SESSION_NS_A_TURN)
            break;
    }
    session->codec->kind->end_turn(session);
    idle_timeout_note_input(session, ended_a_request);
    return (size_t)(at - bytes);
}

void sessions_serve_woken(Sessions *sessions, void (*serve)(Session *session))
{
    if (sessions->busy_channels.count)
        channels_deliver(sessions);
    for (size_t turns = sessions->woken.count; turns > 0 && sessions->woken.first; turns--) {
        Session *session = LIST_ITEM(sessions->woken.first, Session, woken);
        list_remove(&sessions->woken, &session->woken);
        if (session->codec->kind->serve)
            session->codec->kind->serve(session);
        else
            serve(session);
    }
}
