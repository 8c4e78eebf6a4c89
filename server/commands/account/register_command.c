// Making an account: with a password, or where none may travel, with a play key.
#include "server/commands/account/account.h"
#include "server/commands/account/login_reply.h"
#include "server/players/play_key.h"
#include "server/session/abuse_limits.h"
#include "server/session/task.h"

typedef struct {
    Task task;
    Name name;
    Password password;
    PlayKey key;
    Account account;
    bool hashed, unclaimed;
} Signup;

static const Message registered = {MESSAGE("registered", "reply.registered", LoginReply,
                                           LOGIN_REPLY_FIELDS,
                                           FIELD(LoginReply, key, AS_STRING, .optional = true))};
static const Message already_registered = {REFUSAL("already_logged_in", "error.already_logged_in")};

static void delete_account(Task *task)
{
    store_delete_account(task->store, ((Signup *)task)->account.id);
}

// A sign-up whose guest went before it was answered would keep the name, but none of the stats.
static void undo_if_unclaimed(Task *task)
{
    if (!((Signup *)task)->unclaimed)
        return;
    Signup *undoing = task_create_unattended(task->sessions, NULL, sizeof *undoing, NULL);
    undoing->account.id = ((Signup *)task)->account.id;
    task_run(&undoing->task, LANE_STORE, delete_account, task_nothing);
}

// Much is saved over several batches, so that others' results do not wait for all of it.
static void reply_once_batched(Task *task)
{
    if (task->session->player->registration->spread_over_batches &&
        !task->sessions->players->saver.failing)
        task_await_batch(task, reply_once_batched);
    else
        login_reply_send(task->session, &registered,
                         (LoginReply){.key = ((Signup *)task)->key.text});
}

static void on_created(Task *task)
{
    Signup *signup = (Signup *)task;
    Session *session = task->session;
    if (task->status == STORE_TAKEN) {
        session_refuse_as(session, &refusal_name_taken, signup->name.shown);
        return;
    }
    signup->unclaimed = false;
    player_register(session->player, &signup->account);
    saver_touch(session->player);
    abuse_note_proof(session, signup->name.key);
    session_log(session, "registered", signup->account.name, "registered");
    place_update(session->player);
    session->player->registration->spread_over_batches =
        session->player->match_bytes > CHANGES_SPREAD_BYTES;
    reply_once_batched(task);
}

static void create_account(Task *task)
{
    Signup *signup = (Signup *)task;
    SET_STRING(signup->account.name, signup->name.shown);
    task->status = store_create_account(task->store, signup->name.key, &signup->account);
    signup->unclaimed = task->status == STORE_OK;
}

static void on_hashed(Task *task)
{
    if (((Signup *)task)->hashed)
        task_run(task, LANE_STORE, create_account, on_created);
    else
        task_refuse_busy(task);
}

static void hash_password(Task *task)
{
    Signup *signup = (Signup *)task;
    signup->hashed = password_hash(&signup->password, &signup->account.secrets);
}

static void on_name_checked(Task *task)
{
    Signup *signup = (Signup *)task;
    Refusal refusal;
    if (task->status == STORE_OK) {
        session_refuse_as(task->session, &refusal_name_taken, signup->name.shown);
    } else if (!abuse_take_signup(task->session, &refusal)) {
        session_refuse(task->session, &refusal);
    } else if (*signup->password.text) {
        task_hash(task, abuse_suspicion(task->session, NULL), hash_password, on_hashed);
    } else {
        signup->key = play_key_make(signup->account.secrets.key_hash);
        task_run(task, LANE_STORE, create_account, on_created);
    }
}

static void check_name(Task *task)
{
    const Signup *signup = (Signup *)task;
    Account found;
    task->status = store_find_account(task->store, signup->name.key, &found);
    if (task->status == STORE_OK &&
        found.id == signup->account.id) // its own try, which was never answered
        task->status = STORE_NOT_FOUND;
}

static bool check_register(const Session *session, const void *request, Refusal *refusal)
{
    Name name;
    if (session->player->registration)
        return refusal_set(refusal, &already_registered, player_name(session->player));
    // An unlisted guest has an account from an unanswered sign-up, which is in use.
    if (session->sessions->players->saver.failing || !session->player->listed)
        return refusal_set(refusal, &refusal_store_failed, "");
    return name_parse(((const Credentials *)request)->name, &name, refusal) &&
           (!name_is_reserved(&name) || refusal_set(refusal, &refusal_name_taken, name.shown)) &&
           abuse_permits_signup(session, refusal);
}

static void run_register(Session *session, const void *request)
{
    const Credentials *credentials = request;
    if (!credentials->password && session->peer.secure) {
        session_refuse(session, &(Refusal){.kind = &refusal_missing_field, .field = "password"});
        return;
    }
    Signup *signup = task_create(session, sizeof *signup, undo_if_unclaimed);
    signup->account.id = session->player->id;
    name_parse(credentials->name, &signup->name, &(Refusal){0});
    SET_STRING(signup->password.text, credentials->password ? credentials->password : "");
    task_run(&signup->task, LANE_STORE, check_name, on_name_checked);
}

const Command command_register = {
    .request = REQUEST("register", Credentials, FIELD(Credentials, name, AS_STRING),
                       PASSWORD_FIELD(.min = PASSWORD_FEWEST, .confirmed = true, .optional = true)),
    .topic = TOPIC_ACCOUNT,
    .verbatim = true,
    .check = check_register,
    .run = run_register,
    .sends = MESSAGES(&registered, &already_registered, &refusal_bad_name, &refusal_name_taken),
};
