// Racers who have finished and left their room. Each gets its result when the race is decided,
// wherever it is by then.
#pragma once

#include "server/cluster/cluster.h"

#include "server/rooms/member.h"

extern const Message push_race_decided;
extern const NodeMessage node_message_race_decided;

// The member gives up its seat, and is about to leave.
void departed_add(Member *member);
// The match has ended.
void departed_count_results(Room *room);
// The room goes before that. If the race is `voided`, those who are connected here are told.
void departed_release(Room *room, bool voided);
