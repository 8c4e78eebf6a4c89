// What a match adds to the counters of the player who holds it.
#pragma once

#include "server/match/match.h"
#include "server/scores/counters.h"

// The events from `offset` on.
void tally_events(Counters *counters, const Match *match, size_t offset);
// Its result, apart from the arena, the daily challenge and ratings.
void tally_result(Counters *counters, const Match *match);
// All that a finished match has added from its start, in one step.
void tally_whole_match(Counters *counters, const Match *match);
