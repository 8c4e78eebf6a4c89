#include "server/core/watching.h"

#include "server/core/broadcast.h"
#include "server/core/player.h"
#include "server/core/room_commands.h"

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
static const Message watch_ended = {EMPTY_MESSAGE("watch_ended", "push.watch_ended")};
static const Message not_allowed = {REFUSAL("not_allowed", "error.not_watchable")};

void watching_relay(const Player *player, const Match *match, const Moved *moved)
{
    if (!player->followers.count || match->sealed)
        return;
    Moved relayed = {.events = moved->events, .view = moved->view, .game = moved->game};
    ViewHead *head = (ViewHead *)moved->view.object;
    head->your_turn = false;
    Broadcast broadcast = {.value = {&play_update, &relayed}};
    broadcast_to_members(&broadcast, &player->followers, NULL);
    broadcast_fini(&broadcast);
}

void watching_end(Player *player)
{
    LIST_EACH (&player->followers, Member, link, member) {
        Session *session = member_session(member);
        member_leave(member);
        session_push(session, &watch_ended, NULL);
    }
}

static void run_watch(Session *session, const void *object)
{
    const WatchRequest *request = object;
    const char *asked = request->room ? request->room : request->name ? request->name : "";
    if (!*asked) {
        session_refuse(session, &(Refusal){.kind = &refusal_missing_field, .field = "room"});
        return;
    }
    Room *room = request->room ? room_find(session->arcade, asked) : NULL;
    Player *player = room ? NULL : player_find_online(session->arcade, asked);
    if (player && player->member && player->member->role == ROLE_PLAYER &&
        (player->watchable || !player->member->room->private))
        room = player->member->room;
    if (room) {
        if (rooms_admit(session, room, ROLE_SPECTATOR)) {
            rooms_reply(session, room);
            if (room_is_playing(room))
                session_redraw(session);
        }
    } else if (player && player->watchable && player != session->player) {
        rooms_step_out(session);
        member_create(session->arcade, session->player, ROLE_FOLLOWER, &player->followers);
        session_reply(session, &following, &(WatchRequest){.name = player_shown_name(player).text});
    } else {
        session_refuse_as(session, player ? &not_allowed : &refusal_no_room, asked);
    }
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
    .sends = MESSAGES(&room_reply, &following, &watch_ended, &not_allowed),
};

const Command command_spectators = {
    .request = REQUEST("spectators", Consent, FIELD(Consent, allowed, AS_BOOL)),
    .topic = TOPIC_CHAT,
    .run = run_spectators,
    .sends = MESSAGES(&consent_set),
};
