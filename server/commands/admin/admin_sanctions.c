// The operator's bans and mutes, on a name or an address.
#include "common/address.h"
#include "common/log.h"
#include "server/commands/admin/admin.h"
#include "server/players/name.h"
#include "server/session/sanctions.h"
#include "server/session/task.h"

enum { MOST_MINUTES = 10 * 366 * 24 * 60 };

typedef struct {
    const char *who, *reason;
    int32_t minutes;
} SanctionRequest;

typedef struct {
    Task task;
    Sanction sanction;
    int64_t now;
    bool lifting, needs_account;
} SanctionTask;

typedef struct {
    Span sanctions;
} SanctionList;

#define SANCTION_FIELDS                                                  \
    FIELD(Sanction, kind, AS_CHARS), FIELD(Sanction, subject, AS_CHARS), \
        FIELD(Sanction, ends_at, AS_INT, .optional = true),              \
        FIELD(Sanction, reason, AS_CHARS, .optional = true)

static const Message imposed = {MESSAGE("imposed", "admin.sanction", Sanction, SANCTION_FIELDS)};
static const Message listing = {
    MESSAGE("bans", "admin.bans", SanctionList, FIELD(SanctionList, sanctions, AS_LIST(imposed)))};
static const Message no_sanction = {REFUSAL("no_sanction", "admin.no_sanction")};
static const Message bad_address = {REFUSAL("bad_request", "admin.bad_address")};

static void apply(Task *task)
{
    SanctionTask *change = (SanctionTask *)task;
    if (change->needs_account && !change->lifting)
        task->status = store_find_account(task->store, change->sanction.subject, &(Account){0});
    if (task->status == STORE_OK)
        task->status =
            (change->lifting ? store_lift : store_impose)(task->store, &change->sanction);
    if (task->status == STORE_OK)
        task->status = sanctions_read(task->store, change->now, &task->rows);
}

static void on_applied(Task *task)
{
    SanctionTask *change = (SanctionTask *)task;
    const Sanction *sanction = &change->sanction;
    if (task->status == STORE_OK) {
        sanctions_install(task->sessions, &task->rows);
        cluster_send(cluster_of(task->sessions), NODE_ALL, &node_message_sanctions, NULL);
        log_info(change->lifting ? "lifted" : "imposed", "the operator %s a %s on %s",
                 change->lifting ? "lifted" : "put", sanction->kind, sanction->subject);
    }
    if (task->session && task->status == STORE_OK)
        session_reply(task->session, change->lifting ? &admin_done : &imposed, sanction);
    else if (task->session)
        session_refuse_as(task->session, change->lifting ? &no_sanction : &refusal_no_player,
                          sanction->subject);
}

static void read_all(Task *task)
{
    task->status = sanctions_read(task->store, ((SanctionTask *)task)->now, &task->rows);
}

static void on_read(Task *task)
{
    sanctions_install(task->sessions, &task->rows);
}

static void on_changed(const Delivery *delivery, const void *message)
{
    (void)message;
    SanctionTask *change = task_create_unattended(delivery->sessions, NULL, sizeof *change, NULL);
    change->now = runtime_time(delivery->sessions->runtime);
    task_run(&change->task, LANE_STORE, read_all, on_read);
}

const NodeMessage node_message_sanctions = {{EMPTY_MESSAGE("sanctions", "node")}, on_changed};

// An address is banned as limits count it, so a wider or narrower network would mislead.
static bool name_address(const char *who, Sanction *sanction)
{
    Address address;
    int bits;
    if (!address_parse(who, &address, &bits) || address_is_loopback(&address))
        return false;
    SET_STRING(sanction->subject, address_source(&address).text);
    return bits == 128 || (bits == 64 && strchr(sanction->subject, '/'));
}

static bool name_subject(Sessions *sessions, const char *who, SanctionTask *change,
                         Refusal *refusal)
{
    if (strpbrk(who, ".:"))
        return name_address(who, &change->sanction) || refusal_set(refusal, &bad_address, who);
    const Player *player = sessions_find_player(sessions, who);
    Name name;
    if (player) {
        sanctions_name_subject(player->session, &change->sanction);
    } else {
        name_parse(who, &name, refusal); // an odd one is simply not found
        SET_STRING(change->sanction.subject, name.key);
        change->needs_account = true;
    }
    return true;
}

static void begin(Session *session, const SanctionRequest *request, const char *kind, bool lifting)
{
    SanctionTask draft = {.now = runtime_time(session->runtime), .lifting = lifting};
    Refusal refusal;
    if (!name_subject(session->sessions, request->who, &draft, &refusal)) {
        session_refuse(session, &refusal);
        return;
    }
    SET_STRING(draft.sanction.kind, kind);
    SET_STRING(draft.sanction.reason, !lifting && request->reason ? request->reason : "");
    draft.sanction.ends_at = !lifting && request->minutes ? draft.now + request->minutes * 60 : 0;
    SanctionTask *change = task_create_unattended(session->sessions, session, sizeof *change, NULL);
    draft.task = change->task;
    *change = draft;
    task_run(&change->task, LANE_STORE, apply, on_applied);
}

static void run_ban(Session *session, const void *request)
{
    begin(session, request, SANCTION_BAN, false);
}

static void run_unban(Session *session, const void *request)
{
    begin(session, request, SANCTION_BAN, true);
}

static void run_mute(Session *session, const void *request)
{
    begin(session, request, SANCTION_MUTE, false);
}

static void run_unmute(Session *session, const void *request)
{
    begin(session, request, SANCTION_MUTE, true);
}

static void run_bans(Session *session, const void *request)
{
    (void)request;
    Buffer standing = {0};
    BUFFER_EACH (&session->sessions->sanctions, Sanction, sanction)
        if (sanctions_find(session->sessions, sanction->kind, sanction->subject))
            *BUFFER_PUSH(&standing, Sanction) = *sanction;
    session_reply(session, &listing, &(SanctionList){BUFFER_SPAN(&standing, Sanction)});
    buffer_fini(&standing);
}

#define WHO_FIELD FIELD(SanctionRequest, who, AS_STRING)
#define IMPOSE(name)                                                                       \
    REQUEST(name, SanctionRequest, WHO_FIELD,                                              \
            FIELD(SanctionRequest, minutes, AS_INT_IN(1, MOST_MINUTES), .optional = true), \
            FIELD(SanctionRequest, reason, AS_STRING, .optional = true, .rest = true,      \
                  .max = ADMIN_LONGEST_REASON))

const Command admin_ban = {
    .request = IMPOSE("ban"), .run = run_ban, .sends = MESSAGES(&imposed, &bad_address)};
const Command admin_mute = {
    .request = IMPOSE("mute"), .run = run_mute, .sends = MESSAGES(&imposed)};
const Command admin_unban = {.request = REQUEST("unban", SanctionRequest, WHO_FIELD),
                             .run = run_unban,
                             .sends = MESSAGES(&no_sanction)};
const Command admin_unmute = {.request = REQUEST("unmute", SanctionRequest, WHO_FIELD),
                              .run = run_unmute,
                              .sends = MESSAGES(&no_sanction)};
const Command admin_bans = {
    .request = EMPTY_REQUEST("bans"), .run = run_bans, .sends = MESSAGES(&listing)};
