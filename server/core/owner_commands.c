// What only an account's owner may do, and so must give its password for: or its play key, if it
// has no password.
#include "common/log.h"
#include "server/core/command.h"
#include "server/core/guard.h"
#include "server/core/password.h"
#include "server/core/play_key.h"
#include "server/core/player.h"
#include "server/core/task.h"
#include "server/core/token.h"

typedef struct {
    const char *password, *new_password;
} OwnerRequest;

typedef struct {
    Task task;
    Account account;
    Password password, new_password;
    PasswordCheck check;
    bool hashed, deleted;
    Secrets former;
    PlayKey key;
    Token token;
    StoredToken stored;
    TaskFn *work, *then; // once the password is proven
} Ownership;

static const Message changed = {EMPTY_MESSAGE("password", "reply.password")};
static const Message deleted = {EMPTY_MESSAGE("deleted", "reply.deleted")};
static const Message push_deleted = {EMPTY_MESSAGE("deleted", "push.deleted")};
static const Message token_made = {MESSAGE(
    "token", "reply.token", Ownership, FIELD_NAMED("token", Ownership, token.text, AS_CHARS),
    FIELD_NAMED("number", Ownership, stored.number, AS_INT))};
static const Message key_made = {MESSAGE("key", "reply.key", Ownership,
                                         FIELD_NAMED("name", Ownership, account.name, AS_CHARS),
                                         FIELD_NAMED("key", Ownership, key.text, AS_CHARS))};
static const Message too_many_tokens = {REFUSAL("too_many_tokens", "error.too_many_tokens")};
static const Message wrong_password = {REFUSAL("bad_credentials", "error.wrong_password")};

static void prove(Task *task)
{
    Ownership *ownership = (Ownership *)task;
    Secrets *secrets = &ownership->account.secrets;
    ownership->former = *secrets;
    if (*secrets->password_hash)
        ownership->check = password_check(&ownership->password, secrets);
    else if (play_key_matches(ownership->password.text, secrets->key_hash))
        ownership->check = PASSWORD_RIGHT;
    else
        ownership->check = PASSWORD_WRONG;
    ownership->hashed =
        ownership->check == PASSWORD_RIGHT &&
        (!*ownership->new_password.text || password_hash(&ownership->new_password, secrets));
}

static void on_proven(Task *task)
{
    Ownership *ownership = (Ownership *)task;
    Session *session = task->session;
    if (ownership->check == PASSWORD_WRONG) {
        session_log(session, "login_failed", ownership->account.name, "wrong password");
        session_refuse_as(session, &wrong_password, "");
        return;
    }
    guard_give_back_guess(session, session->player->registration->key);
    if (ownership->hashed)
        task_run(task, LANE_STORE, ownership->work, ownership->then);
    else
        task_refuse_busy(task);
}

static void read_account(Task *task)
{
    Account *account = &((Ownership *)task)->account;
    task->status = store_read_account(task->store, account->id, account);
}

static void on_account(Task *task)
{
    Session *session = task->session;
    const char *account = session->player->registration->key;
    Refusal refusal;
    if (*((Ownership *)task)->account.secrets.password_hash && !session->peer.secure)
        session_refuse_as(session, &refusal_plays_only, "");
    else if (!guard_take_guess(session, account, &refusal))
        session_refuse(session, &refusal);
    else
        task_hash(task, guard_suspicion(session, account), prove, on_proven);
}

// Even if the session has gone, or another has taken the player over, nobody may play on as it.
static void forget_if_deleted(Task *task)
{
    Ownership *ownership = (Ownership *)task;
    Player *player = ownership->deleted ? player_find(task->arcade, ownership->account.id) : NULL;
    if (player)
        player_disown(player);
    if (player && player->session)
        session_dismiss(player->session, &push_deleted);
    if (ownership->deleted)
        log_write(&(LogEntry){"info", "deleted", ownership->account.name}, "deleted an account");
}

static void begin(Session *session, const OwnerRequest *request, TaskFn *work, TaskFn *then)
{
    Ownership *ownership = task_create(session, sizeof *ownership, forget_if_deleted);
    ownership->account.id = session->player->registration->id;
    ownership->stored.made_at = arcade_time(session->arcade);
    ownership->work = work;
    ownership->then = then;
    SET_STRING(ownership->password.text, request->password);
    SET_STRING(ownership->new_password.text, request->new_password ? request->new_password : "");
    task_run(&ownership->task, LANE_STORE, read_account, on_account);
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
    Ownership *ownership = (Ownership *)task;
    if (!*ownership->new_password.text)
        ownership->key = play_key_make(ownership->account.secrets.key_hash);
    task->status = store_set_secrets(task->store, &ownership->account, &ownership->former);
}

static void on_secrets_set(Task *task)
{
    if (task->status == STORE_OK)
        session_reply(task->session, *((Ownership *)task)->key.text ? &key_made : &changed, task);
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
    Ownership *ownership = (Ownership *)task;
    task->status = store_delete_account(task->store, ownership->account.id);
    ownership->deleted = task->status == STORE_OK;
}

static void on_deleted(Task *task)
{
    session_become(task->session, player_create(task->arcade));
    session_reply(task->session, &deleted, NULL);
}

static void run_delete(Session *session, const void *request)
{
    begin(session, request, delete_account, on_deleted);
}

static void add_token(Task *task)
{
    Ownership *ownership = (Ownership *)task;
    ownership->token = token_make();
    task->status =
        store_add_token(task->store, ownership->account.id, token_hash(ownership->token.text).hex,
                        TOKEN_MOST, &ownership->stored);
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
