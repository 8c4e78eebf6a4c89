#include "server/commands/admin/admin.h"

#include "server/commands/admin/reload.h"
#include "server/commands/social/presence.h"
#include "server/players/play_key.h"
#include "server/remote/find_online.h"
#include "server/rooms/room.h"
#include "server/session/find_account.h"

enum { MOST_LISTED = 1000, LONGEST_ANNOUNCEMENT = 500 };

typedef struct {
    const char *name, *text;
} AdminRequest;

typedef struct {
    const char *version, *store;
    int64_t uptime_seconds, connections, registered, matches, rooms, unsaved, hashes, nodes;
} StatusPage;

typedef struct {
    Span players;
    int32_t count;
} WhoReply;

typedef struct {
    FindAccount search;
    PlayKey key;
} Reset;

typedef struct {
    FindOnline search;
    char reason[ADMIN_LONGEST_REASON * 4 + 1];
} KickTask;

#define COUNT(member) FIELD(StatusPage, member, AS_INT)
static const Message status_page = {MESSAGE(
    "status", "admin.status", StatusPage, FIELD(StatusPage, version, AS_STRING),
    FIELD(StatusPage, store, AS_STRING), COUNT(uptime_seconds), COUNT(connections),
    COUNT(registered), COUNT(matches), COUNT(rooms), COUNT(unsaved), COUNT(hashes), COUNT(nodes))};
static const Message caller_part = {
    PART(Presence, PRESENCE_FIELDS, FIELD(Presence, address, AS_STRING, .optional = true))};
static const Message who_reply = {MESSAGE("who", "admin.who", WhoReply,
                                          FIELD(WhoReply, players, AS_LIST(caller_part)),
                                          FIELD(WhoReply, count, AS_INT))};
static const Message reset_done = {MESSAGE(
    "reset", "admin.reset", Reset, FIELD_NAMED("name", Reset, search.account.name, AS_CHARS),
    FIELD_NAMED("key", Reset, key.text, AS_CHARS))};
const Message admin_done = {EMPTY_MESSAGE("done", "admin.done")};
const Message push_announced = {
    MESSAGE("announced", "push.announced", AdminRequest, FIELD(AdminRequest, text, AS_STRING))};
const Message push_disconnected = {DISMISSAL("disconnected", "push.disconnected")};

static void run_status(Session *session, const void *request)
{
    (void)request;
    const Sessions *sessions = session->sessions;
    session_reply(
        session, &status_page,
        &(StatusPage){
            .version = ORAKSIL_VERSION,
            .store = sessions->players->saver.failing ? "failing" : "ok",
            .uptime_seconds = runtime_time(sessions->runtime) - sessions->runtime->started_at,
            .connections = (int64_t)sessions->all.count,
            .registered = HASH_COUNT(sessions->players->by_name),
            .matches = (int64_t)sessions->players->open_matches,
            .rooms = HASH_COUNT(rooms_of(sessions)->by_code),
            .unsaved = (int64_t)sessions->players->saver.dirty.count,
            .nodes = (int64_t)cluster_others(cluster_of(sessions)).count + 1,
            .hashes = (int64_t)sessions->runtime->jobs[LANE_HASH],
        });
}

static void run_who(Session *session, const void *request)
{
    (void)request;
    Buffer listed = {0};
    int32_t count = presence_list(session->sessions, MOST_LISTED, &listed);
    session_reply(session, &who_reply, &(WhoReply){BUFFER_SPAN(&listed, Presence), count});
    buffer_fini(&listed);
}

static void deliver_announcement(Subscription *subscription, Broadcast *broadcast)
{
    broadcast_send(broadcast, CONTAINER_OF(subscription, Session, subscription));
}

static void on_announcement(const Delivery *delivery, const void *message)
{
    channel_publish(delivery->sessions, &delivery->sessions->everybody, deliver_announcement,
                    (Value){&push_announced, message}, 0);
}

static void on_disconnect(const Delivery *delivery, const void *message)
{
    const AdminRequest *order = message;
    Player *player = sessions_find_player(delivery->sessions, order->name);
    if (!player)
        return;
    session_log(player->session, "kicked", order->name, "disconnected by the operator");
    session_dismiss_with(player->session, &push_disconnected, &(Dismissal){.reason = order->text});
}

#define NAME_FIELD FIELD(AdminRequest, name, AS_STRING)
#define TEXT_FIELD FIELD(AdminRequest, text, AS_STRING)
const NodeMessage node_message_announce = {NODE_MESSAGE("announce", AdminRequest, TEXT_FIELD),
                                           on_announcement};
const NodeMessage node_message_disconnect = {
    NODE_MESSAGE("disconnect", AdminRequest, NAME_FIELD, TEXT_FIELD), on_disconnect};

static void run_announce(Session *session, const void *request)
{
    cluster_send_to_all(cluster_of(session->sessions), &node_message_announce, request);
    session_log(session, "announced", NULL, "the operator made an announcement");
    session_reply(session, &admin_done, NULL);
}

static void on_found(Task *task)
{
    KickTask *kick_task = (KickTask *)task;
    const OnlinePlayer *found = &kick_task->search.found;
    if (!found->id) {
        session_refuse_as(task->session, &refusal_no_player, kick_task->search.asked);
        return;
    }
    cluster_send(cluster_of(task->sessions), found->node, &node_message_disconnect,
                 &(AdminRequest){found->name.text, kick_task->reason});
    session_reply(task->session, &admin_done, NULL);
}

static void run_kick(Session *session, const void *object)
{
    const AdminRequest *request = object;
    KickTask *kick_task = find_online_create(session, sizeof *kick_task);
    SET_STRING(kick_task->reason, request->text ? request->text : "");
    find_online_run(&kick_task->search, request->name, on_found);
}

static void reset_secrets(Task *task)
{
    Reset *reset = (Reset *)task;
    Secrets *secrets = &reset->search.account.secrets;
    *secrets = (Secrets){0};
    reset->key = play_key_make(secrets->key_hash);
    task->status = store_reset_account(task->store, &reset->search.account);
}

static void on_reset(Task *task)
{
    const Account *account = &((Reset *)task)->search.account;
    cluster_send_to_all(cluster_of(task->sessions), &node_message_disconnect,
                        &(AdminRequest){account->name});
    session_log(task->session, "reset", account->name, "the operator reset the account's secrets");
    session_reply(task->session, &reset_done, task);
}

static void run_reset(Session *session, const void *request)
{
    find_account_run(task_create(session, sizeof(Reset), NULL),
                     ((const AdminRequest *)request)->name, reset_secrets, on_reset);
}

static const Command status = {
    .request = EMPTY_REQUEST("status"), .run = run_status, .sends = MESSAGES(&status_page)};
static const Command who = {
    .request = EMPTY_REQUEST("who"), .run = run_who, .sends = MESSAGES(&who_reply)};
static const Command announce = {
    .request = REQUEST(
        "announce", AdminRequest,
        FIELD(AdminRequest, text, AS_STRING, .rest = true, .min = 1, .max = LONGEST_ANNOUNCEMENT)),
    .run = run_announce,
    .sends = MESSAGES(&admin_done),
};
static const Command kick = {
    .request = REQUEST("kick", AdminRequest, NAME_FIELD,
                       FIELD_NAMED("reason", AdminRequest, text, AS_STRING, .optional = true,
                                   .rest = true, .max = ADMIN_LONGEST_REASON)),
    .run = run_kick,
    .sends = MESSAGES(&admin_done),
};
static const Command reset = {.request = REQUEST("reset", AdminRequest, NAME_FIELD),
                              .run = run_reset,
                              .sends = MESSAGES(&reset_done)};

const Command *const admin_commands[] = {&status,     &who,          &announce,       &kick,
                                         &admin_mute, &admin_unmute, &admin_ban,      &admin_unban,
                                         &admin_bans, &reset,        &command_reload, NULL};
