// Brings a registered player from the store into memory.
#pragma once

#include "server/players/player.h"

// Zeroed is ready.
typedef struct {
    Counters counters;
    Buffer ignored;
    List matches;
    size_t bytes; // of those
    int64_t last_match;
    int32_t set_aside;
    bool has_counters, complete;
    Match *reading;
    const Content *content; // of the present step
} Loader;

// On the store's thread: reads the counters, and at each later call one match, until it is
// complete. A match that cannot be read is logged, set aside and left out.
StoreStatus loader_step(Loader *loader, Store *store, const Content *content, int64_t account);
// On the loop. If the player is in memory, that one is the truth, and the counters are enough.
Player *loader_install(Loader *loader, Players *players, const Account *account);
// Gives a new player all but the counters.
void loader_hand_over(Loader *loader, Player *player);
// Leaves it ready again.
void loader_fini(Loader *loader);
