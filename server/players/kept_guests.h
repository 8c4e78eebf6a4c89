// Guests who hold a ticket are stored at a clean stop, and are back in memory at the next start.
#pragma once

#include "server/players/player.h"

// Takes their unfinished matches away from them, for the last batch.
void kept_guests_save(Players *players);
// Before the loop runs. They are not left in the store, where a crash would let them go stale.
StoreStatus kept_guests_load(Players *players);
