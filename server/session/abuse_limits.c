#include "server/session/abuse_limits.h"

#include <stdio.h>

#include "server/session/sanctions.h"
#include "server/session/send.h"

enum { TEN_MINUTES_MS = 10 * 60 * 1000, HOUR_MS = 60 * 60 * 1000, OWN_GUESSES = 3 };
enum { TRUST_MS = 7 * 24 * HOUR_MS, TRUSTED_RANKS = 1, STRANGER_RANK = 7, SUSPECT_RANKS = 3 };

// What each address may still try at an account whose shared limit strangers have used up.
static const Rate own_rate = {"account_logins", OWN_GUESSES, HOUR_MS / OWN_GUESSES};

// And all such addresses together, but for those where the account has lately been proven.
static const Rate strangers_rate = {"account_logins", .burst = 30, .pace_ms = 1000};

static const Rate room_code_rate = {"room_codes", .burst = 20, .pace_ms = 3000};

static Rate rate_of(const char *limit, int32_t count, uint64_t period_ms)
{
    return (Rate){limit, count, period_ms / (uint64_t)count};
}

static Rate address_rate(const Runtime *runtime)
{
    return rate_of("address_logins", runtime->limits.address_failures, TEN_MINUTES_MS);
}

static Rate account_rate(const Runtime *runtime)
{
    return rate_of("account_logins", runtime->limits.account_failures, TEN_MINUTES_MS);
}

static Rate signup_rate(const Runtime *runtime)
{
    return rate_of("signups", runtime->limits.signups, HOUR_MS);
}

Peer peer_open_local(Runtime *runtime)
{
    return (Peer){.quota = quota_open(runtime, NULL), .secure = true};
}

Peer peer_open(Runtime *runtime, const Address *address, bool encrypted)
{
    if (address_is_loopback(address))
        return peer_open_local(runtime);
    address_limits_tidy(&runtime->addresses, runtime->deadlines.now);
    AddressEntry *entry = address_limits_entry(&runtime->addresses, address_source(address).text);
    entry->connections++;
    return (Peer){.address = entry,
                  .quota = quota_open(runtime, entry),
                  .secure = encrypted || runtime->limits.allow_cleartext_login,
                  .one_too_many = entry->connections > runtime->limits.address_connections};
}

void peer_close(Peer *peer)
{
    if (peer->address)
        peer->address->connections--;
    if (peer->quota)
        quota_release(peer->quota);
    peer->address = NULL;
    peer->quota = NULL;
}

bool abuse_would_refuse(const Sessions *sessions, const Peer *peer)
{
    return peer->one_too_many ||
           (peer->address && sanctions_find(sessions, SANCTION_BAN, peer->address->subject));
}

bool abuse_admit(Session *session)
{
    if (session->peer.one_too_many)
        session_dismiss_with(session, &push_full, &(Dismissal){.limit = "address_connections"});
    else if (session->peer.address)
        sanctions_enforce(session);
    return !session->closing;
}

static AddressEntry *entry_at_address(Runtime *runtime, const char *account, const char *address)
{
    char *subject = memory_format("%s@%s", account, address);
    AddressEntry *entry = address_limits_entry(&runtime->addresses, subject);
    free(subject);
    return entry;
}

// On this machine, which has no address to tell clients apart by, each connection stands for one.
static AddressEntry *own_entry(const Session *session, const char *account)
{
    char id[24];
    snprintf(id, sizeof id, "%lld", (long long)session->player->id);
    return entry_at_address(session->runtime, account,
                            session->peer.address ? session->peer.address->subject : id);
}

static bool may_guess_alone(const AddressEntry *own, AddressEntry *shared, uint64_t now,
                            Refusal *refusal)
{
    return rate_limit_permits(own->failures, own_rate, now, refusal) &&
           (own->trusted_until > now ||
            rate_limit_take(&shared->strangers, strangers_rate, now, refusal));
}

bool abuse_take_guess(Session *session, const char *account, Refusal *refusal)
{
    Runtime *runtime = session->runtime;
    uint64_t now = runtime->deadlines.now;
    AddressEntry *address = session->peer.address;
    address_limits_tidy(&runtime->addresses, now);
    if (address && !rate_limit_permits(address->failures, address_rate(runtime), now, refusal))
        return false;
    if (account) {
        AddressEntry *own = own_entry(session, account),
                     *shared = address_limits_entry(&runtime->addresses, account);
        Refusal sooner;
        if (!rate_limit_take(&shared->failures, account_rate(runtime), now, &sooner) &&
            !may_guess_alone(own, shared, now, refusal)) {
            refusal->retry_after_ms = MIN(refusal->retry_after_ms, sooner.retry_after_ms);
            return false;
        }
        rate_limit_take(&own->failures, own_rate, now, &sooner);
    }
    return !address || rate_limit_take(&address->failures, address_rate(runtime), now, refusal);
}

void abuse_count_far_guess(Runtime *runtime, const char *account, const char *address)
{
    uint64_t now = runtime->deadlines.now;
    Refusal unused;
    address_limits_tidy(&runtime->addresses, now);
    AddressEntry *shared = address_limits_entry(&runtime->addresses, account);
    if (!rate_limit_take(&shared->failures, account_rate(runtime), now, &unused))
        rate_limit_take(&shared->strangers, strangers_rate, now, &unused);
    if (!address)
        return;
    rate_limit_take(&entry_at_address(runtime, account, address)->failures, own_rate, now, &unused);
    rate_limit_take(&address_limits_entry(&runtime->addresses, address)->failures,
                    address_rate(runtime), now, &unused);
}

void abuse_give_back_guess(Session *session, const char *account)
{
    Runtime *runtime = session->runtime;
    if (session->peer.address)
        rate_limit_give_back(&session->peer.address->failures, address_rate(runtime));
    rate_limit_give_back(&address_limits_entry(&runtime->addresses, account)->failures,
                         account_rate(runtime));
    own_entry(session, account)->failures = 0;
}

bool abuse_permits_signup(const Session *session, Refusal *refusal)
{
    const Runtime *runtime = session->runtime;
    return !session->peer.address ||
           rate_limit_permits(session->peer.address->signups, signup_rate(runtime),
                              runtime->deadlines.now, refusal);
}

bool abuse_take_signup(Session *session, Refusal *refusal)
{
    const Runtime *runtime = session->runtime;
    return !session->peer.address ||
           rate_limit_take(&session->peer.address->signups, signup_rate(runtime),
                           runtime->deadlines.now, refusal);
}

void abuse_note_proof(Session *session, const char *account)
{
    if (session->peer.address)
        own_entry(session, account)->trusted_until = session->runtime->deadlines.now + TRUST_MS;
}

int abuse_suspicion(Session *session, const char *account)
{
    Runtime *runtime = session->runtime;
    uint64_t now = runtime->deadlines.now;
    const AddressEntry *address = session->peer.address;
    int rank = quota_rank(session->peer.quota, LANE_HASH);
    if (account && address && own_entry(session, account)->trusted_until > now)
        return -MIN(rank, TRUSTED_RANKS);
    // The present guess has been counted already.
    bool has_failed = address && address->failures > now + address_rate(runtime).pace_ms;
    bool attacked =
        account && !rate_limit_permits(address_limits_entry(&runtime->addresses, account)->failures,
                                       account_rate(runtime), now, &(Refusal){0});
    int to_stranger = MAX(STRANGER_RANK - rank, 0);
    return to_stranger + SUSPECT_RANKS * (has_failed + attacked);
}

static RateLimit *room_codes(const Session *session)
{
    return &(session->peer.address ? session->peer.address : own_entry(session, ""))->room_codes;
}

bool abuse_take_room_code(Session *session, Refusal *refusal)
{
    Runtime *runtime = session->runtime;
    address_limits_tidy(&runtime->addresses, runtime->deadlines.now);
    return session->peer.is_proxy || // its home has counted it
           rate_limit_take(room_codes(session), room_code_rate, runtime->deadlines.now, refusal);
}

void abuse_give_back_room_code(Session *session)
{
    rate_limit_give_back(room_codes(session), room_code_rate);
}
