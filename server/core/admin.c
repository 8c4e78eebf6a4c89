#include "server/core/admin.h"

#include "common/unicode.h"
#include "server/core/broadcast.h"
#include "server/core/letters.h"
#include "server/core/lookup.h"
#include "server/core/play_key.h"
#include "server/core/presence.h"
#include "server/core/reload.h"
#include "server/core/room.h"
#include "server/core/seek.h"

enum { MOST_LISTED = 1000, LONGEST_ANNOUNCEMENT = 500 };

typedef struct {
    const char *name, *text;
} Order;

typedef struct {
    const char *version, *store;
    int64_t uptime_seconds, connections, registered, matches, rooms, unsaved, hashes, nodes;
} StatusPage;

typedef struct {
    Span players;
    int32_t count;
} Roll;

typedef struct {
    Lookup lookup;
    PlayKey key;
} Reset;

typedef struct {
    Seek seek;
    char reason[ADMIN_LONGEST_REASON * 4 + 1];
} Kicking;

#define COUNT(member) FIELD(StatusPage, member, AS_INT)
static const Message status_page = {MESSAGE(
    "status", "admin.status", StatusPage, FIELD(StatusPage, version, AS_STRING),
    FIELD(StatusPage, store, AS_STRING), COUNT(uptime_seconds), COUNT(connections),
    COUNT(registered), COUNT(matches), COUNT(rooms), COUNT(unsaved), COUNT(hashes), COUNT(nodes))};
static const Message caller_part = {
    PART(Presence, PRESENCE_FIELDS, FIELD(Presence, address, AS_STRING, .optional = true))};
static const Message roll = {MESSAGE("who", "admin.who", Roll,
                                     FIELD(Roll, players, AS_LIST(caller_part)),
                                     FIELD(Roll, count, AS_INT))};
static const Message reset_done = {MESSAGE(
    "reset", "admin.reset", Reset, FIELD_NAMED("name", Reset, lookup.account.name, AS_CHARS),
    FIELD_NAMED("key", Reset, key.text, AS_CHARS))};
const Message admin_done = {EMPTY_MESSAGE("done", "admin.done")};
const Message push_announced = {
    MESSAGE("announced", "push.announced", Order, FIELD(Order, text, AS_STRING))};
const Message push_disconnected = {PARTING("disconnected", "push.disconnected")};

static void run_status(Session *session, const void *request)
{
    (void)request;
    const Arcade *arcade = session->arcade;
    session_reply(session, &status_page,
                  &(StatusPage){
                      .version = ORAKSIL_VERSION,
                      .store = arcade->saver.failing ? "failing" : "ok",
                      .uptime_seconds = arcade_time(arcade) - arcade->opened_at,
                      .connections = (int64_t)arcade->sessions.count,
                      .registered = HASH_COUNT(arcade->registrations),
                      .matches = (int64_t)arcade->open_matches,
                      .rooms = HASH_COUNT(arcade->rooms),
                      .unsaved = (int64_t)arcade->saver.dirty.count,
                      .nodes = (int64_t)cluster_others(arcade).count + 1,
                      .hashes = (int64_t)arcade->jobs[LANE_HASH],
                  });
}

static void run_who(Session *session, const void *request)
{
    (void)request;
    Buffer listed = {0};
    int32_t count = presence_list(session->arcade, MOST_LISTED, &listed);
    session_reply(session, &roll, &(Roll){BUFFER_SPAN(&listed, Presence), count});
    buffer_fini(&listed);
}

static void deliver_announcement(Subscription *subscription, Broadcast *broadcast)
{
    broadcast_send(broadcast, CONTAINER_OF(subscription, Session, subscription));
}

static void on_announcement(const Delivery *delivery, const void *letter)
{
    channel_publish(delivery->arcade, &delivery->arcade->everybody, deliver_announcement,
                    (Value){&push_announced, letter}, 0);
}

static void on_disconnect(const Delivery *delivery, const void *letter)
{
    const Order *order = letter;
    Player *player = player_find_online(delivery->arcade, order->name);
    if (!player)
        return;
    session_log(player->session, "kicked", order->name, "disconnected by the operator");
    session_dismiss_with(player->session, &push_disconnected, &(Parting){.reason = order->text});
}

#define NAME_FIELD FIELD(Order, name, AS_STRING)
#define TEXT_FIELD FIELD(Order, text, AS_STRING)
const LetterKind letter_announce = {LETTER("announce", Order, TEXT_FIELD), on_announcement};
const LetterKind letter_disconnect = {LETTER("disconnect", Order, NAME_FIELD, TEXT_FIELD),
                                      on_disconnect};

static void run_announce(Session *session, const void *request)
{
    cluster_send_to_all(session->arcade, &letter_announce, request);
    session_log(session, "announced", NULL, "the operator made an announcement");
    session_reply(session, &admin_done, NULL);
}

static void on_sought(Task *task)
{
    Kicking *kicking = (Kicking *)task;
    const Found *found = &kicking->seek.found;
    if (!found->number) {
        session_refuse_as(task->session, &refusal_no_player, kicking->seek.asked);
        return;
    }
    cluster_send(task->arcade, found->node, &letter_disconnect,
                 &(Order){found->name.text, kicking->reason});
    session_reply(task->session, &admin_done, NULL);
}

static void run_kick(Session *session, const void *object)
{
    const Order *request = object;
    Kicking *kicking = seek_create(session, sizeof *kicking);
    SET_STRING(kicking->reason, request->text ? request->text : "");
    seek_run(&kicking->seek, request->name, on_sought);
}

static void reset_secrets(Task *task)
{
    Reset *reset = (Reset *)task;
    Secrets *secrets = &reset->lookup.account.secrets;
    *secrets = (Secrets){0};
    reset->key = play_key_make(secrets->key_hash);
    task->status = store_reset_account(task->store, &reset->lookup.account);
}

static void on_reset(Task *task)
{
    const Account *account = &((Reset *)task)->lookup.account;
    cluster_send_to_all(task->arcade, &letter_disconnect, &(Order){account->name});
    session_log(task->session, "reset", account->name, "the operator reset the account's secrets");
    session_reply(task->session, &reset_done, task);
}

static void run_reset(Session *session, const void *request)
{
    lookup_run(task_create(session, sizeof(Reset), NULL), ((const Order *)request)->name,
               reset_secrets, on_reset);
}

static const Command status = {
    .request = EMPTY_REQUEST("status"), .run = run_status, .sends = MESSAGES(&status_page)};
static const Command who = {
    .request = EMPTY_REQUEST("who"), .run = run_who, .sends = MESSAGES(&roll)};
static const Command announce = {
    .request =
        REQUEST("announce", Order,
                FIELD(Order, text, AS_STRING, .rest = true, .min = 1, .max = LONGEST_ANNOUNCEMENT)),
    .run = run_announce,
    .sends = MESSAGES(&admin_done),
};
static const Command kick = {
    .request = REQUEST("kick", Order, NAME_FIELD,
                       FIELD_NAMED("reason", Order, text, AS_STRING, .optional = true, .rest = true,
                                   .max = ADMIN_LONGEST_REASON)),
    .run = run_kick,
    .sends = MESSAGES(&admin_done),
};
static const Command reset = {.request = REQUEST("reset", Order, NAME_FIELD),
                              .run = run_reset,
                              .sends = MESSAGES(&reset_done)};

const Command *const admin_commands[] = {&status,     &who,          &announce,       &kick,
                                         &admin_mute, &admin_unmute, &admin_ban,      &admin_unban,
                                         &admin_bans, &reset,        &command_reload, NULL};
