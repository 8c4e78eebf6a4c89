// A ticket brings a client back as the same player without a password, so that a page need store
// none. It is signed, not stored: an account's holds until its password or key changes, and a
// guest's for as long as the guest lingers.
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>

#include "server/core/admission.h"
#include "server/core/entrance.h"
#include "server/core/linger.h"
#include "server/core/player.h"
#include "server/core/task.h"

enum { LIFE_SECONDS = 7 * SECONDS_A_DAY };

typedef struct {
    char text[112];
} Ticket;

typedef struct {
    Admission admission; // a guest's account has only its negative number
    int64_t ends_at;
    Ticket ticket;
    ShownName name;
} Booking;

typedef struct {
    const char *ticket;
} ResumeRequest;

static const Message issued = {MESSAGE("ticket", "reply.ticket", Booking,
                                       FIELD_NAMED("ticket", Booking, ticket.text, AS_CHARS),
                                       FIELD_NAMED("name", Booking, name.text, AS_CHARS))};
static const Message bad_ticket = {REFUSAL("bad_credentials", "error.bad_ticket")};

static Ticket sign(const Store *store, const Account *account, int64_t ends_at)
{
    char *claim = memory_format("ticket %" PRId64 " %" PRId64 " %" PRId64 " %s %s", account->id,
                                ends_at, account->id < 0 ? store_epoch(store) : 0,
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

static bool holds(const Store *store, const Booking *booking)
{
    return sodium_memcmp(sign(store, &booking->admission.account, booking->ends_at).text,
                         booking->ticket.text, sizeof(Ticket)) == 0;
}

static void issue(Session *session, Booking *booking)
{
    Arcade *arcade = session->arcade;
    booking->ticket =
        sign(arcade->store, &booking->admission.account, arcade_time(arcade) + LIFE_SECONDS);
    booking->name = player_shown_name(session->player);
    linger_allow(session->player);
    session_reply(session, &issued, booking);
}

static void read_account(Task *task)
{
    Account *account = &((Booking *)task)->admission.account;
    task->status = store_read_account(task->store, account->id, account);
}

static void on_account(Task *task)
{
    issue(task->session, (Booking *)task);
}

static void run_ticket(Session *session, const void *request)
{
    (void)request;
    const Player *player = session->player;
    if (!player->registration) {
        issue(session, &(Booking){.admission.account.id = player->number});
        return;
    }
    Booking *booking = task_create(session, sizeof *booking, NULL);
    booking->admission.account.id = player->registration->id;
    task_run(&booking->admission.inquiry.task, LANE_STORE, read_account, on_account);
}

// A ticket would outlive the revoking of the token.
static bool check_ticket(const Session *session, const void *request, Refusal *refusal)
{
    (void)request;
    return !session->by_token || refusal_set(refusal, &refusal_plays_only, "");
}

static void on_holder_read(Task *task)
{
    Admission *admission = &((Booking *)task)->admission;
    admission->plays_only = admission->lingers = true;
    admission->stale = &bad_ticket;
    if (task->status == STORE_OK && holds(task->store, (Booking *)task))
        admission_run(admission);
    else
        session_refuse_as(task->session, &bad_ticket, "");
}

static void run_resume(Session *session, const void *request)
{
    Arcade *arcade = session->arcade;
    Booking read = {0};
    char *rest;
    SET_STRING(read.ticket.text, ((const ResumeRequest *)request)->ticket);
    read.admission.account.id = strtoll(read.ticket.text, &rest, 10);
    read.ends_at = *rest ? strtoll(rest + 1, NULL, 10) : 0;
    Player *guest = player_find_guest(arcade, read.admission.account.id);
    if (read.ends_at > arcade_time(arcade) && read.admission.account.id > 0) {
        Booking *booking = task_create(session, sizeof *booking, admission_fini);
        read.admission.inquiry.task = booking->admission.inquiry.task;
        *booking = read;
        task_run(&booking->admission.inquiry.task, LANE_STORE, read_account, on_holder_read);
    } else if (guest && guest->linger && holds(arcade->store, &read)) {
        entrance_enter(session, guest, 0);
        linger_allow(guest);
    } else {
        session_refuse_as(session, &bad_ticket, "");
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
    .sends = MESSAGES(&entrance_logged_in, &bad_ticket),
};
