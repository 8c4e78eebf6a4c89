// Logging in, with a password, a token or a play key, and logging out.
#include "server/commands/account/account.h"
#include "server/commands/account/account_load.h"
#include "server/commands/account/login_reply.h"
#include "server/commands/account/wrong_guess.h"
#include "server/players/play_key.h"
#include "server/session/abuse_limits.h"
#include "server/session/sanctions.h"

typedef enum { PROOF_NONE, PROOF_PASSWORD, PROOF_TOKEN, PROOF_KEY } Proof;

typedef struct {
    AccountLoad load;
    Name name;
    Password secret;
    Proof proof;
    PasswordCheck check;
} Login;

static const Message logged_out = {EMPTY_MESSAGE("logged_out", "reply.logged_out")};
static const Message bad_credentials = {REFUSAL("bad_credentials", "error.bad_credentials")};

// Only an account's name is logged: what else was typed there may be a password.
static void turn_down(Login *login)
{
    session_log(login->load.rpc.task.session, "login_failed", login->load.account.name,
                "login failed");
    session_refuse_as(login->load.rpc.task.session, &bad_credentials, "");
}

static void admit(Login *login)
{
    AccountLoad *load = &login->load;
    load->plays_only = login->proof == PROOF_KEY && *load->account.secrets.password_hash;
    load->by_token = login->proof == PROOF_TOKEN;
    load->stale = &bad_credentials;
    account_load_run(load);
}

static void on_verified(Task *task)
{
    Login *login = (Login *)task;
    if (login->check == PASSWORD_WRONG) {
        wrong_guess_share(task->session, login->name.key);
        turn_down(login);
        return;
    }
    abuse_give_back_guess(task->session, login->name.key);
    login->proof = PROOF_PASSWORD;
    if (login->check == PASSWORD_RIGHT)
        admit(login);
    else
        task_refuse_busy(task);
}

static void verify_password(Task *task)
{
    Login *login = (Login *)task;
    login->check = password_check(&login->secret, &login->load.account.secrets);
}

// Names are public, so answering an unknown one sooner gives nothing away. A key or a token cannot
// be guessed, so the right one always gets in.
static void on_account_found(Task *task)
{
    Login *login = (Login *)task;
    Session *session = task->session;
    bool may_be_password = *login->load.account.secrets.password_hash && session->peer.secure;
    Refusal refusal;
    if (login->proof)
        admit(login);
    else if (!abuse_take_guess(session, may_be_password ? login->name.key : NULL, &refusal))
        session_refuse(session, &refusal);
    else if (!may_be_password)
        turn_down(login);
    else
        task_hash(task, abuse_suspicion(session, login->name.key), verify_password, on_verified);
}

static void find_account(Task *task)
{
    Login *login = (Login *)task;
    const char *secret = login->secret.text;
    task->status = store_find_account(task->store, login->name.key, &login->load.account);
    if (task->status != STORE_OK)
        return;
    if (play_key_matches(secret, login->load.account.secrets.key_hash))
        login->proof = PROOF_KEY;
    else if (token_is_shaped(secret) && store_check_token(task->store, login->load.account.id,
                                                          token_hash(secret).hex) == STORE_OK)
        login->proof = PROOF_TOKEN;
}

static bool check_login(const Session *session, const void *request, Refusal *refusal)
{
    const Registration *own = session->player->registration;
    Name name;
    if (!name_parse(((const Credentials *)request)->name, &name, refusal))
        return refusal_set(refusal, &bad_credentials, "");
    return (own && strcmp(own->key, name.key) == 0) || login_check_unseated(session, 0, refusal);
}

static bool check_logout(const Session *session, const void *request, Refusal *refusal)
{
    (void)request;
    return login_check_unseated(session, 0, refusal);
}

static void run_login(Session *session, const void *request)
{
    const Credentials *credentials = request;
    Login *login = task_create(session, sizeof *login, account_load_fini);
    name_parse(credentials->name, &login->name, &(Refusal){0});
    SET_STRING(login->secret.text, credentials->password);
    task_run(&login->load.rpc.task, LANE_STORE, find_account, on_account_found);
}

static void run_logout(Session *session, const void *request)
{
    (void)request;
    session_reply_saved(session, session->player, &logged_out, NULL);
    session_become(session, player_create_guest(session->sessions->players));
}

const Command command_login = {
    .request = REQUEST("login", Credentials, FIELD(Credentials, name, AS_STRING),
                       PASSWORD_FIELD(.min = 0)),
    .topic = TOPIC_ACCOUNT,
    .check = check_login,
    .run = run_login,
    .sends = MESSAGES(&reply_logged_in, &bad_credentials, &refusal_banned, &refusal_seated),
};

const Command command_logout = {
    .request = EMPTY_REQUEST("logout"),
    .topic = TOPIC_ACCOUNT,
    .needs_account = true,
    .check = check_logout,
    .run = run_logout,
    .sends = MESSAGES(&logged_out),
};
