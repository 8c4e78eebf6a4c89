#include "server/core/guard.h"

#include "server/core/ledger.h"
#include "server/core/player.h"
#include "server/core/sanctions.h"

enum { TEN_MINUTES_MS = 10 * 60 * 1000, HOUR_MS = 60 * 60 * 1000, OWN_GUESSES = 3 };

// What each address may still try at an account whose shared allowance strangers have used up.
static const Rate own_rate = {"account_logins", OWN_GUESSES, HOUR_MS / OWN_GUESSES};

static const Rate room_code_rate = {"room_codes", .burst = 20, .pace_ms = 3000};

static Rate rate_of(const char *limit, int32_t count, uint64_t period_ms)
{
    return (Rate){limit, count, period_ms / (uint64_t)count};
}

static Rate address_rate(const Arcade *arcade)
{
    return rate_of("address_logins", arcade->limits.address_failures, TEN_MINUTES_MS);
}

static Rate account_rate(const Arcade *arcade)
{
    return rate_of("account_logins", arcade->limits.account_failures, TEN_MINUTES_MS);
}

static Rate signup_rate(const Arcade *arcade)
{
    return rate_of("signups", arcade->limits.signups, HOUR_MS);
}

Peer guard_arrive_locally(Arcade *arcade)
{
    return (Peer){.quota = quota_open(arcade, NULL), .secure = true};
}

Peer guard_arrive(Arcade *arcade, const Address *address, bool encrypted)
{
    if (address_is_loopback(address))
        return guard_arrive_locally(arcade);
    ledger_tidy(&arcade->ledger, arcade->deadlines.now);
    Tab *tab = ledger_tab(&arcade->ledger, address_source(address).text);
    tab->connections++;
    return (Peer){.tab = tab,
                  .quota = quota_open(arcade, tab),
                  .secure = encrypted || arcade->limits.allow_cleartext_login,
                  .one_too_many = tab->connections > arcade->limits.address_connections};
}

void guard_depart(Peer *peer)
{
    if (peer->tab)
        peer->tab->connections--;
    if (peer->quota)
        quota_release(peer->quota);
    peer->tab = NULL;
    peer->quota = NULL;
}

bool guard_objects(const Arcade *arcade, const Peer *peer)
{
    return peer->one_too_many ||
           (peer->tab && sanctions_find(arcade, SANCTION_BAN, peer->tab->subject));
}

bool guard_admits(Session *session)
{
    if (session->peer.one_too_many)
        session_dismiss_with(session, &push_full, &(Parting){.limit = "address_connections"});
    else if (session->peer.tab)
        sanctions_enforce(session);
    return !session->closing;
}

// On this machine, which has no address to tell clients apart by, each connection stands for one.
static Tab *own_tab(const Session *session, const char *account)
{
    char *subject = session->peer.tab
                        ? memory_format("%s@%s", account, session->peer.tab->subject)
                        : memory_format("%s@%lld", account, (long long)session->player->number);
    Tab *tab = ledger_tab(&session->arcade->ledger, subject);
    free(subject);
    return tab;
}

bool guard_take_guess(Session *session, const char *account, Refusal *refusal)
{
    Arcade *arcade = session->arcade;
    uint64_t now = arcade->deadlines.now;
    Tab *address = session->peer.tab;
    ledger_tidy(&arcade->ledger, now);
    if (address && !allowance_permits(address->failures, address_rate(arcade), now, refusal))
        return false;
    if (account) {
        Refusal sooner;
        bool own = allowance_take(&own_tab(session, account)->failures, own_rate, now, refusal);
        if (!allowance_take(&ledger_tab(&arcade->ledger, account)->failures, account_rate(arcade),
                            now, &sooner) &&
            !own) {
            refusal->retry_after_ms = MIN(refusal->retry_after_ms, sooner.retry_after_ms);
            return false;
        }
    }
    return !address || allowance_take(&address->failures, address_rate(arcade), now, refusal);
}

void guard_give_back_guess(Session *session, const char *account)
{
    Arcade *arcade = session->arcade;
    if (session->peer.tab)
        allowance_give_back(&session->peer.tab->failures, address_rate(arcade));
    allowance_give_back(&ledger_tab(&arcade->ledger, account)->failures, account_rate(arcade));
    own_tab(session, account)->failures = 0;
}

bool guard_permits_signup(const Session *session, Refusal *refusal)
{
    const Arcade *arcade = session->arcade;
    return !session->peer.tab || allowance_permits(session->peer.tab->signups, signup_rate(arcade),
                                                   arcade->deadlines.now, refusal);
}

bool guard_take_signup(Session *session, Refusal *refusal)
{
    const Arcade *arcade = session->arcade;
    return !session->peer.tab || allowance_take(&session->peer.tab->signups, signup_rate(arcade),
                                                arcade->deadlines.now, refusal);
}

bool guard_is_under_attack(Arcade *arcade, const char *account)
{
    return !allowance_permits(ledger_tab(&arcade->ledger, account)->failures, account_rate(arcade),
                              arcade->deadlines.now, &(Refusal){0});
}

static Allowance *room_codes(const Session *session)
{
    return &(session->peer.tab ? session->peer.tab : own_tab(session, ""))->room_codes;
}

bool guard_take_room_code(Session *session, Refusal *refusal)
{
    Arcade *arcade = session->arcade;
    ledger_tidy(&arcade->ledger, arcade->deadlines.now);
    return session->peer.stands_in || // its home has counted it
           allowance_take(room_codes(session), room_code_rate, arcade->deadlines.now, refusal);
}

void guard_give_back_room_code(Session *session)
{
    allowance_give_back(room_codes(session), room_code_rate);
}
