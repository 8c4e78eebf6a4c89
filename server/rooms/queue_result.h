// Whether a match from the queue is rated.
#pragma once

#include "server/rooms/member.h"

// Before the match.
Unrated queue_result_foresee(const Player *one, const Player *other);
// After it, and before either seat is told. It has the match rated, or finds why not.
void queue_result_decide(Room *room);
