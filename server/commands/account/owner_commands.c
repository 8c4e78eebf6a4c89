// What only an account's owner may do, and so must give its password for: or its play key, if it
// has no password.
#include "common/log.h"
#include "server/commands/account/account.h"
#include "server/commands/account/wrong_guess.h"
#include "server/players/password.h"
#include "server/players/play_key.h"
#include "server/session/abuse_limits.h"
#include "server/session/task.h"

typedef struct {
    const char *password, *new_password;
} OwnerRequest;

typedef struct {
    Task task;
    Account account;
    Password password, new_password;
    PasswordCheck check;
    bool hashed, deleted, unconfirmed;
    Secrets former;
    PlayKey key;
    Token token;
    StoredToken stored;
    TaskFn *work, *then; // once the password is proven
} OwnerTask;

#define UNCONFIRMED_FIELD FIELD(OwnerTask, unconfirmed, AS_BOOL, .optional = true)

static const Message changed = {
    MESSAGE("password", "reply.password", OwnerTask, UNCONFIRMED_FIELD)};
static const Message deleted = {EMPTY_MESSAGE("deleted", "reply.deleted")};
static const Message push_deleted = {EMPTY_MESSAGE("deleted", "push.deleted")};
static const Message token_made = {MESSAGE(
    "token", "reply.token", OwnerTask, FIELD_NAMED("token", OwnerTask, token.text, AS_CHARS),
    FIELD_NAMED("number", OwnerTask, stored.number, AS_INT))};
static const Message key_made = {
    MESSAGE("key", "reply.key", OwnerTask, FIELD_NAMED("name", OwnerTask, account.name, AS_CHARS),
            FIELD_NAMED("key", OwnerTask, key.text, AS_CHARS), UNCONFIRMED_FIELD)};
static const Message too_many_tokens = {REFUSAL("too_many_tokens", "error.too_many_tokens")};
static const Message wrong_password = {REFUSAL("bad_credentials", "error.wrong_password")};

static void prove(Task *task)
{
    OwnerTask *owner = (OwnerTask *)task;
    Secrets *secrets = &owner->account.secrets;
    owner->former = *secrets;
    if (*secrets->password_hash)
        owner->check = password_check(&owner->password, secrets);
    else if (play_key_matches(owner->password.text, secrets->key_hash))
        owner->check = PASSWORD_RIGHT;
    else
        owner->check = PASSWORD_WRONG;
    owner->hashed = owner->check == PASSWORD_RIGHT &&
                    (!*owner->new_password.text || password_hash(&owner->new_password, secrets));
}

static void on_proven(Task *task)
{
    OwnerTask *owner = (OwnerTask *)task;
    Session *session = task->session;
    if (owner->check == PASSWORD_WRONG) {
        session_log(session, "login_failed", owner->account.name, "wrong password");
        wrong_guess_share(session, session->player->registration->key);
        session_refuse_as(session, &wrong_password, "");
        return;
    }
    abuse_give_back_guess(session, session->player->registration->key);
    if (owner->hashed)
        task_run(task, LANE_STORE, owner->work, owner->then);
    else
        task_refuse_busy(task);
}

static void read_account(Task *task)
{
    Account *account = &((OwnerTask *)task)->account;
    task->status = store_read_account(task->store, account->id, account);
}

static void on_account(Task *task)
{
    Session *session = task->session;
    const char *account = session->player->registration->key;
    Refusal refusal;
    if (*((OwnerTask *)task)->account.secrets.password_hash && !session->peer.secure)
        session_refuse_as(session, &refusal_plays_only, "");
    else if (!abuse_take_guess(session, account, &refusal))
        session_refuse(session, &refusal);
    else
        task_hash(task, abuse_suspicion(session, account), prove, on_proven);
}

// Even if the session has gone, or another has taken the player over, nobody may play on as it.
static void forget_if_deleted(Task *task)
{
    OwnerTask *owner = (OwnerTask *)task;
    Player *player =
        owner->deleted ? player_find_account(task->sessions->players, owner->account.id) : NULL;
    if (player)
        player_unlist(player);
    if (player && player->session)
        session_dismiss(player->session, &push_deleted);
    if (owner->deleted)
        log_write(&(LogEntry){"info", "deleted", owner->account.name}, "deleted an account");
}

static void begin(Session *session, const OwnerRequest *request, TaskFn *work, TaskFn *then)
{
    OwnerTask *owner = task_create(session, sizeof *owner, forget_if_deleted);
    owner->account.id = session->player->id;
    owner->stored.made_at = runtime_time(session->runtime);
    owner->work = work;
    owner->then = then;
    SET_STRING(owner->password.text, request->password);
    SET_STRING(owner->new_password.text, request->new_password ? request->new_password : "");
    task_run(&owner->task, LANE_STORE, read_account, on_account);
}

static bool check_secure(const Session *session, const void *request, Refusal *refusal)
{
    (void)request;
    return session->peer.secure || refusal_set(refusal, &refusal_cleartext, "password");
}

// So that nobody is asked for a key that could not do it.
static bool check_provable(const Session *session, const void *request, Refusal *refusal)
{
    (void)request;
    return session->peer.secure || !session->plays_only ||
           refusal_set(refusal, &refusal_plays_only, "");
}

static void set_secrets(Task *task)
{
    OwnerTask *owner = (OwnerTask *)task;
    if (!*owner->new_password.text)
        owner->key = play_key_make(owner->account.secrets.key_hash);
    task->status = store_set_secrets(task->store, &owner->account, &owner->former);
    // The old secret may be dead, so the player must be given the new one.
    owner->unconfirmed = task->status == STORE_FAILED && store_is_unsure(task->store);
    if (owner->unconfirmed)
        task->status = STORE_OK;
}

static void on_secrets_set(Task *task)
{
    if (task->status == STORE_OK)
        session_reply(task->session, *((OwnerTask *)task)->key.text ? &key_made : &changed, task);
    else
        session_refuse_as(task->session, &wrong_password, "");
}

// A new password, or without one a new play key.
static void run_set_secrets(Session *session, const void *request)
{
    begin(session, request, set_secrets, on_secrets_set);
}

static void delete_account(Task *task)
{
    OwnerTask *owner = (OwnerTask *)task;
    task->status = store_delete_account(task->store, owner->account.id);
    owner->deleted = task->status == STORE_OK;
}

static void on_deleted(Task *task)
{
    place_leave(task->session->player); // or its rival would wait for it
    session_become(task->session, player_create_guest(task->sessions->players));
    session_reply(task->session, &deleted, NULL);
}

static void run_delete(Session *session, const void *request)
{
    begin(session, request, delete_account, on_deleted);
}

static void add_token(Task *task)
{
    OwnerTask *owner = (OwnerTask *)task;
    owner->token = token_make();
    task->status = store_add_token(task->store, owner->account.id,
                                   token_hash(owner->token.text).hex, TOKEN_MOST, &owner->stored);
}

static void on_token_added(Task *task)
{
    if (task->status == STORE_TAKEN) {
        session_refuse(task->session, &(Refusal){.kind = &too_many_tokens, .max = TOKEN_MOST});
        return;
    }
    task->session->player->registration->bot = true;
    session_reply(task->session, &token_made, task);
}

static void run_token(Session *session, const void *request)
{
    begin(session, request, add_token, on_token_added);
}

#define SECRET(member, ...) \
    FIELD(OwnerRequest, member, AS_STRING, .secret = true, .max = PASSWORD_MOST, __VA_ARGS__)

const Command command_password = {
    .request =
        REQUEST("password", OwnerRequest, SECRET(password, .min = 0),
                SECRET(new_password, .min = PASSWORD_FEWEST, .confirmed = true, .rest = true)),
    .topic = TOPIC_ACCOUNT,
    .needs_account = true,
    .check = check_secure,
    .run = run_set_secrets,
    .sends = MESSAGES(&changed, &wrong_password),
};

const Command command_key = {
    .request = REQUEST("key", OwnerRequest, SECRET(password, .rest = true)),
    .topic = TOPIC_ACCOUNT,
    .needs_account = true,
    .check = check_provable,
    .run = run_set_secrets,
    .sends = MESSAGES(&key_made, &wrong_password),
};

const Command command_delete = {
    .request = REQUEST("delete", OwnerRequest, SECRET(password, .rest = true)),
    .topic = TOPIC_ACCOUNT,
    .needs_account = true,
    .check = check_provable,
    .run = run_delete,
    .sends = MESSAGES(&deleted, &push_deleted, &wrong_password),
};

const Command command_token = {
    .request = REQUEST("token", OwnerRequest, SECRET(password, .rest = true)),
    .topic = TOPIC_ACCOUNT,
    .needs_account = true,
    .check = check_provable,
    .run = run_token,
    .sends = MESSAGES(&token_made, &too_many_tokens, &wrong_password),
};
