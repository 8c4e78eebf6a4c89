// Brings a registered player from the store into memory.
#pragma once

#include "server/core/arcade.h"

// Zeroed is ready.
typedef struct {
    Counters counters;
    List matches;
    Buffer unreadable; // int64_t
    Match *reading;
} Loader;

// On the store's thread. A match that cannot be read is logged, set aside and left out.
StoreStatus loader_read(Loader *loader, Store *store, int64_t account);
// On the loop. If another login has brought the player in meanwhile, that one is the truth.
Player *loader_install(Loader *loader, Arcade *arcade, const Account *account);
void loader_fini(Loader *loader);
