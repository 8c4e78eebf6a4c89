// Racers who have finished and left their room. Each gets its result when the race is decided,
// wherever it is by then.
#pragma once

#include "server/cluster/cluster.h"
#include "server/players/results.h"
#include "server/rooms/member.h"

typedef struct {
    int seat;
    int64_t id;
    Rating rating; // when it left
} Departed;

extern const Message push_race_decided;
extern const NodeMessage node_message_race_decided;

// The member gives up its seat, and is about to leave.
void departed_add(Member *member);
// The match has ended. `results` has one for each seat.
void departed_count_results(Room *room, const QueueResult *results);
// The room closes before that. Those who are connected here are told.
void departed_void(Room *room);
