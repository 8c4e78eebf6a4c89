#include "server/core/watching.h"

#include "server/core/away.h"
#include "server/core/player.h"
#include "server/core/room_commands.h"
#include "server/core/seek.h"

typedef struct {
    const char *room, *name;
} WatchRequest;

typedef struct {
    bool allowed;
} Consent;

static const Message following = {
    MESSAGE("following", "reply.following", WatchRequest, FIELD(WatchRequest, name, AS_STRING))};
static const Message consent_set = {
    MESSAGE("spectators", "reply.spectators", Consent, FIELD(Consent, allowed, AS_BOOL))};
const Message push_watch_ended = {EMPTY_MESSAGE("watch_ended", "push.watch_ended")};
static const Message not_allowed = {REFUSAL("not_allowed", "error.not_watchable")};

void watching_relay(const Player *player, const Match *match, const Moved *moved)
{
    if (!player->followers || match->sealed)
        return;
    Moved relayed = {.events = moved->events, .view = moved->view, .game = moved->game};
    ViewHead *head = (ViewHead *)moved->view.object;
    head->your_turn = false;
    channel_publish(player->arcade, player->followers, member_deliver,
                    (Value){&play_update, &relayed}, 0);
}

void watching_end(Player *player)
{
    Channel *followers = player->followers;
    player->followers = NULL;
    if (followers)
        channel_close(player->arcade, followers, member_deliver_last,
                      (Value){&push_watch_ended, NULL}, followers);
}

// Returns false, and does nothing, if there is no such room here and no other node can have it.
static bool watch_room(Session *session, const char *code)
{
    Room *room = room_find(session->arcade, code);
    int64_t node = session->peer.stands_in ? NODE_HERE : room_node(session->arcade, code);
    if (node != NODE_HERE) {
        away_forward(session, node, &command_watch, &(WatchRequest){.room = code});
    } else if (room && rooms_admit(session, room, ROLE_SPECTATOR)) {
        rooms_reply(session, room);
        if (room_is_playing(room))
            session_redraw(session);
    }
    return room || node != NODE_HERE;
}

static void follow(Session *session, Player *player)
{
    if (!player->watchable || player == session->player) {
        session_refuse_as(session, &not_allowed, player_shown_name(player).text);
        return;
    }
    rooms_step_out(session);
    if (!player->followers)
        player->followers = memory_zeroed(sizeof *player->followers);
    member_subscribe(session->player, ROLE_FOLLOWER, player->followers);
    session_reply(session, &following, &(WatchRequest){.name = player_shown_name(player).text});
}

static void on_sought(Task *task)
{
    const Seek *seek = (Seek *)task;
    const Found *found = &seek->found;
    Session *session = task->session;
    Player *player = player_find_online(task->arcade, seek->asked);
    Refusal refusal;
    if (!rooms_check_free(session, NULL, &refusal)) // a match may have begun meanwhile
        session_refuse(session, &refusal);
    else if ((!found->number && !rooms_try_code(session, seek->asked)) ||
             watch_room(session, found->number ? found->room : seek->asked))
        return;
    else if (player)
        follow(session, player);
    else if (found->number && found->node != NODE_HERE)
        away_forward(session, found->node, &command_watch, &(WatchRequest){.name = seek->asked});
    else
        session_refuse_as(session, &refusal_no_room, seek->asked);
}

// Typed, `room` may be a player's name, even one that is shaped like another node's code.
static void run_watch(Session *session, const void *object)
{
    const WatchRequest *request = object;
    const char *asked = request->room ? request->room : request->name ? request->name : "";
    if (!*asked)
        session_refuse(session, &(Refusal){.kind = &refusal_missing_field, .field = "room"});
    else if (!request->room || !room_find(session->arcade, asked))
        seek_run(seek_create(session, sizeof(Seek)), asked, on_sought);
    else if (rooms_try_code(session, asked))
        watch_room(session, asked);
}

static void run_spectators(Session *session, const void *request)
{
    session->player->watchable = ((const Consent *)request)->allowed;
    if (!session->player->watchable)
        watching_end(session->player);
    session_reply(session, &consent_set, request);
}

const Command command_watch = {
    .request =
        REQUEST("watch", WatchRequest, FIELD(WatchRequest, room, AS_STRING, .optional = true),
                FIELD(WatchRequest, name, AS_STRING, .optional = true)),
    .topic = TOPIC_CHAT,
    .check = rooms_check_free,
    .run = run_watch,
    .sends = MESSAGES(&room_reply, &following, &push_watch_ended, &not_allowed),
};

const Command command_spectators = {
    .request = REQUEST("spectators", Consent, FIELD(Consent, allowed, AS_BOOL)),
    .topic = TOPIC_CHAT,
    .run = run_spectators,
    .sends = MESSAGES(&consent_set),
};
