// What is held against an address or an account, beyond any one connection.
#pragma once

#include <uthash.h>

#include "common/list.h"
#include "common/random.h"
#include "server/core/allowance.h"

typedef struct Tab {
    int32_t connections;
    Allowance failures, signups, room_codes, chat, lobby_chat;
    uint64_t throttled_until;
    Allowance strangers;    // of an account whose `failures` are used up
    uint64_t trusted_until; // of an account at an address
    struct Quota *quota;    // while anything of the address is here
    Link idle;              // while it has no quota
    UT_hash_handle hh;
    char subject[];
} Tab;

// Zeroed but for `salt` is empty.
typedef struct {
    Tab *tabs;
    List idle; // the longest unused first
    Key salt;
} Ledger;

// Finds or makes it. Unless it is held, it lasts only until the next ledger_tidy().
Tab *ledger_tab(Ledger *ledger, const char *subject);
void ledger_hold(Ledger *ledger, Tab *tab, struct Quota *quota);
void ledger_release(Ledger *ledger, Tab *tab);
// Forgets a few tabs that say nothing any more, and the oldest if there are too many.
void ledger_tidy(Ledger *ledger, uint64_t now);
void ledger_fini(Ledger *ledger);
