// What one seat may know of a match. `seat` may be NO_SEAT, for a spectator.
#pragma once

#include "server/match/match.h"

// The view lives in `scratch`, and lasts until the match changes.
Value match_view(const Match *match, int seat, GameScratch *scratch);
// The events from `offset` on, ending with the seat's own `over`. They may be kept in `scratch`,
// which comes empty and needs buffer_fini().
Events match_events(const Match *match, int seat, size_t offset, Buffer *scratch);
// Call it for events in order, with `*focus` at NO_SEAT: whether one is the seat's or everybody's.
bool match_event_concerns(const Event *event, int seat, int *focus);
// What a seat whose outcome is known keeps. While the others play on, that copy is sealed.
Match *match_seat_copy(const Match *match, int seat);
