// A match with several seats. Each seat has its own outcome, and sees only what it may know.
#pragma once

#include "server/core/match.h"

// These need a seat that is still playing.
bool shared_match_move(Match *match, int seat, const char *move, Refusal *refusal);
// The seat loses, and the others go on. `reason` is short: "left", "resigned" or "timeout".
void shared_match_leave(Match *match, int seat, const char *reason);
// Repeats an entry of another match's `moves`.
bool shared_match_repeat(Match *match, const char *entry);

// In these, `seat` may be NO_SEAT, for a spectator.
bool shared_match_awaits(const Match *match, int seat);
// A seat counts only its own moves, so that a rival's never makes its turn stale.
int32_t shared_match_turn(const Match *match, int seat);
Value shared_match_view(const Match *match, int seat, GameScratch *scratch);
// Appends the events from `offset` on as that seat is told them, ending with its own `over`.
void shared_match_events(const Match *match, int seat, size_t offset, Buffer *events);
// What a seat whose outcome is known keeps. While the others play on, that copy is sealed.
Match *shared_match_keepsake(const Match *match, int seat);
// Adds a keepsake's events to its player's counters, if its mode counts toward them.
void shared_match_tally(const Match *keepsake, void *counters);
