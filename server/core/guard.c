#include "server/core/guard.h"

#include "server/core/ledger.h"
#include "server/core/player.h"
#include "server/core/sanctions.h"

enum { TEN_MINUTES_MS = 10 * 60 * 1000, HOUR_MS = 60 * 60 * 1000, OWN_GUESSES = 3 };
enum { TRUST_MS = 7 * 24 * HOUR_MS, TRUSTED_RANKS = 1, STRANGER_RANK = 7, SUSPECT_RANKS = 3 };

// What each address may still try at an account whose shared allowance strangers have used up.
static const Rate own_rate = {"account_logins", OWN_GUESSES, HOUR_MS / OWN_GUESSES};

// And all such addresses together, but for those where the account has lately been proven.
static const Rate strangers_rate = {"account_logins", .burst = 30, .pace_ms = 1000};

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

static bool may_guess_alone(const Tab *own, Tab *shared, uint64_t now, Refusal *refusal)
{
    return allowance_permits(own->failures, own_rate, now, refusal) &&
           (own->trusted_until > now ||
            allowance_take(&shared->strangers, strangers_rate, now, refusal));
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
        Tab *own = own_tab(session, account), *shared = ledger_tab(&arcade->ledger, account);
        Refusal sooner;
        if (!allowance_take(&shared->failures, account_rate(arcade), now, &sooner) &&
            !may_guess_alone(own, shared, now, refusal)) {
            refusal->retry_after_ms = MIN(refusal->retry_after_ms, sooner.retry_after_ms);
            return false;
        }
        allowance_take(&own->failures, own_rate, now, &sooner);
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

void guard_note_proof(Session *session, const char *account)
{
    if (session->peer.tab)
        own_tab(session, account)->trusted_until = session->arcade->deadlines.now + TRUST_MS;
}

int guard_suspicion(Session *session, const char *account)
{
    Arcade *arcade = session->arcade;
    uint64_t now = arcade->deadlines.now;
    const Tab *address = session->peer.tab;
    int rank = quota_rank(session->peer.quota, LANE_HASH);
    if (account && address && own_tab(session, account)->trusted_until > now)
        return -MIN(rank, TRUSTED_RANKS);
    // The present guess has been counted already.
    bool has_failed = address && address->failures > now + address_rate(arcade).pace_ms;
    bool attacked = account && !allowance_permits(ledger_tab(&arcade->ledger, account)->failures,
                                                  account_rate(arcade), now, &(Refusal){0});
    int to_stranger = MAX(STRANGER_RANK - rank, 0);
    return to_stranger + SUSPECT_RANKS * (has_failed + attacked);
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
