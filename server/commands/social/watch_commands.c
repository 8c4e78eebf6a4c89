// Watching a room, or following a player who allows it.

#include "server/commands/social/room_commands.h"
#include "server/commands/social/social.h"
#include "server/remote/find_online.h"
#include "server/remote/remote_home.h"
#include "server/session/followers.h"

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

static const Message not_allowed = {REFUSAL("not_allowed", "error.not_watchable")};

static void follow(Session *session, Player *player)
{
    if (!player->watchable || player == session->player) {
        session_refuse_as(session, &not_allowed, player_shown_name(player).text);
        return;
    }
    place_leave(session->player);
    followers_add(player, session->player);
    session_reply(session, &following, &(WatchRequest){.name = player_shown_name(player).text});
}

static void on_found(Task *task)
{
    const FindOnline *search = (FindOnline *)task;
    const OnlinePlayer *found = &search->found;
    Session *session = task->session;
    Player *player = sessions_find_player(task->sessions, search->asked);
    Refusal refusal;
    if (!rooms_check_free(session, NULL, &refusal)) // a match may have begun meanwhile
        session_refuse(session, &refusal);
    else if (!found->id || *found->room)
        rooms_enter(session, found->id ? found->room : search->asked, true, found->id != 0);
    else if (player)
        follow(session, player);
    else if (found->node != NODE_HERE)
        remote_forward(session, found->node, &command_watch, &(WatchRequest){.name = search->asked},
                       false);
    else
        session_refuse_as(session, &refusal_no_room, search->asked);
}

// Typed, `room` may be a player's name, even one that is shaped like another node's code.
static void run_watch(Session *session, const void *object)
{
    const WatchRequest *request = object;
    const char *asked = request->room ? request->room : request->name ? request->name : "";
    if (!*asked)
        session_refuse(session, &(Refusal){.kind = &refusal_missing_field, .field = "room"});
    else if (!request->room || !room_find(session->sessions, asked))
        find_online_run(find_online_create(session, sizeof(FindOnline)), asked, on_found);
    else
        rooms_enter(session, asked, true, false);
}

static void run_spectators(Session *session, const void *request)
{
    session->player->watchable = ((const Consent *)request)->allowed;
    changes_add_preferences(session->player);
    if (!session->player->watchable)
        followers_end(session->sessions, session->player);
    session_reply(session, &consent_set, request);
}

const Command command_watch = {
    .request =
        REQUEST("watch", WatchRequest, FIELD(WatchRequest, room, AS_STRING, .optional = true),
                FIELD(WatchRequest, name, AS_STRING, .optional = true)),
    .topic = TOPIC_COMPANY,
    .check = rooms_check_free,
    .run = run_watch,
    .sends = MESSAGES(&room_reply, &following, &push_watch_ended, &not_allowed),
};

const Command command_spectators = {
    .request = REQUEST("spectators", Consent, FIELD(Consent, allowed, AS_BOOL)),
    .topic = TOPIC_COMPANY,
    .run = run_spectators,
    .sends = MESSAGES(&consent_set),
};
