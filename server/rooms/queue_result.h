// Whether a match from the queue is rated, and what it means for each of its two seats.
#pragma once

#include "server/players/results.h"
#include "server/rooms/member.h"

// Before the match.
Unrated queue_result_foresee(const Player *one, const Player *other);
// After it, and before either seat is counted. It may find that the match is not rated after all.
void queue_result_decide(Room *room, QueueResult results[2]);
