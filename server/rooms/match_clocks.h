// The clocks of a room's match: each person's turn and bank of time, and each house bot's pause.
#pragma once

#include "server/rooms/member.h"

// After every change of the match. `mover` may be NO_SEAT. `on_timeout` gets a member's clock.
void match_clocks_update(Room *room, int mover, DeadlineFn *on_timeout);
// A bit for each seat whose time is up.
unsigned match_clocks_take_overdue(Room *room, DeadlineFn *on_timeout);
// What is left of a person's time for the whole match.
uint64_t match_clocks_bank_ms(const Member *member);
