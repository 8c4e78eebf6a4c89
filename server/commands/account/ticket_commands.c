// A ticket brings a client back as the same player without a password, so that a page need store
// none. It is signed, not stored: an account's holds until its password or key changes, and a
// guest's for as long as the guest is kept.
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>

#include "server/commands/account/account.h"
#include "server/commands/account/account_load.h"
#include "server/commands/account/login_reply.h"
#include "server/store/internal.h"

enum { LIFE_SECONDS = 7 * SECONDS_A_DAY };

typedef struct {
    char text[112];
} Ticket;

typedef struct {
    AccountLoad load; // a guest's account has only its id, made negative
    int64_t ends_at;
    Ticket ticket;
    ShownName name;
} TicketTask;

typedef struct {
    const char *ticket;
} ResumeRequest;

static const Message issued = {MESSAGE("ticket", "reply.ticket", TicketTask,
                                       FIELD_NAMED("ticket", TicketTask, ticket.text, AS_CHARS),
                                       FIELD_NAMED("name", TicketTask, name.text, AS_CHARS))};
static const Message bad_ticket = {REFUSAL("bad_credentials", "error.bad_ticket")};

static Ticket sign(const Store *store, const Account *account, int64_t ends_at)
{
    char *claim = memory_format("ticket %" PRId64 " %" PRId64 " 0 %s %s", account->id, ends_at,
                                account->secrets.password_hash, account->secrets.key_hash);
    uint8_t seal[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256(seal, (const uint8_t *)claim, strlen(claim), store_secret(store)->bytes);
    free(claim);
    Ticket ticket = {""};
    size_t length = (size_t)snprintf(ticket.text, sizeof ticket.text, "%" PRId64 ".%" PRId64 ".",
                                     account->id, ends_at);
    sodium_bin2hex(ticket.text + length, sizeof ticket.text - length, seal, sizeof seal);
    return ticket;
}

static bool is_genuine(const Store *store, const TicketTask *ticket_task)
{
    return sodium_memcmp(sign(store, &ticket_task->load.account, ticket_task->ends_at).text,
                         ticket_task->ticket.text, sizeof(Ticket)) == 0;
}

static void issue(Session *session, TicketTask *ticket_task)
{
    Sessions *sessions = session->sessions;
    ticket_task->ticket = sign(sessions->runtime->store, &ticket_task->load.account,
                               runtime_time(sessions->runtime) + LIFE_SECONDS);
    ticket_task->name = player_shown_name(session->player);
    grace_allow(session->player);
    session_reply(session, &issued, ticket_task);
}

static void read_account(Task *task)
{
    Account *account = &((TicketTask *)task)->load.account;
    task->status = store_read_account(task->store, account->id, account);
}

static void on_account(Task *task)
{
    issue(task->session, (TicketTask *)task);
}

static void run_ticket(Session *session, const void *request)
{
    (void)request;
    const Player *player = session->player;
    if (!player->registration) {
        issue(session, &(TicketTask){.load.account.id = -player->id});
        return;
    }
    TicketTask *ticket_task = task_create(session, sizeof *ticket_task, NULL);
    ticket_task->load.account.id = player->id;
    task_run(&ticket_task->load.rpc.task, LANE_STORE, read_account, on_account);
}

// A ticket would outlive the revoking of the token.
static bool check_ticket(const Session *session, const void *request, Refusal *refusal)
{
    (void)request;
    return !session->by_token || refusal_set(refusal, &refusal_plays_only, "");
}

static void on_holder_read(Task *task)
{
    AccountLoad *load = &((TicketTask *)task)->load;
    load->plays_only = load->has_ticket = true;
    load->stale = &bad_ticket;
    if (task->status == STORE_OK && is_genuine(task->store, (TicketTask *)task))
        account_load_run(load);
    else
        session_refuse_as(task->session, &bad_ticket, "");
}

static void run_resume(Session *session, const void *request)
{
    Sessions *sessions = session->sessions;
    TicketTask read = {0};
    Refusal refusal;
    char *rest;
    SET_STRING(read.ticket.text, ((const ResumeRequest *)request)->ticket);
    read.load.account.id = strtoll(read.ticket.text, &rest, 10);
    read.ends_at = *rest ? strtoll(rest + 1, NULL, 10) : 0;
    Player *guest = read.load.account.id > INT64_MIN
                        ? player_find(sessions->players, -read.load.account.id)
                        : NULL;
    if (read.ends_at > runtime_time(sessions->runtime) && read.load.account.id > 0) {
        TicketTask *ticket_task = task_create(session, sizeof *ticket_task, account_load_fini);
        read.load.rpc.task = ticket_task->load.rpc.task;
        *ticket_task = read;
        task_run(&ticket_task->load.rpc.task, LANE_STORE, read_account, on_holder_read);
    } else if (!guest || guest->registration || !guest->grace ||
               !is_genuine(sessions->runtime->store, &read)) {
        session_refuse_as(session, &bad_ticket, "");
    } else if (!login_check_unseated(session, guest->id, &refusal)) {
        session_refuse(session, &refusal);
    } else {
        login_enter(session, guest, 0);
        grace_allow(guest);
    }
}

const Command command_ticket = {.request = EMPTY_REQUEST("ticket"),
                                .json_only = true,
                                .check = check_ticket,
                                .run = run_ticket,
                                .sends = MESSAGES(&issued)};

const Command command_resume = {
    .request = REQUEST("resume", ResumeRequest, FIELD(ResumeRequest, ticket, AS_STRING)),
    .json_only = true,
    .run = run_resume,
    .sends = MESSAGES(&reply_logged_in, &bad_ticket),
};
