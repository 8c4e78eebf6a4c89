// The rate limits of each address and account, which outlast any one connection.
#pragma once

#include "common/hash_table.h"
#include "common/list.h"

#include "server/runtime/rate_limit.h"

typedef struct AddressEntry {
    int32_t connections;
    RateLimit failures, signups, room_codes, chat, lobby_chat;
    uint64_t throttled_until;
    RateLimit strangers;    // of an account whose `failures` are used up
    uint64_t trusted_until; // of an account at an address
    struct Quota *quota;    // while anything of the address is here
    Link idle;              // while it has no quota
    UT_hash_handle hh;
    char subject[];
} AddressEntry;

// Zeroed is empty.
typedef struct {
    AddressEntry *entries;
    List idle; // the longest unused first

} AddressLimits;

// Finds or makes it. Unless it is held, it lasts only until the next address_limits_tidy().
AddressEntry *address_limits_entry(AddressLimits *addresses, const char *subject);
void address_limits_hold(AddressLimits *addresses, AddressEntry *entry, struct Quota *quota);
void address_limits_release(AddressLimits *addresses, AddressEntry *entry);
// Forgets a few entries whose limits have run out, and the oldest if there are too many.
void address_limits_tidy(AddressLimits *addresses, uint64_t now);
void address_limits_fini(AddressLimits *addresses);
