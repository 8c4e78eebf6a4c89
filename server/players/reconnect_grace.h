// A player who holds a ticket stays a while after its connection drops, with its place in a room.
#pragma once

#include "server/runtime/memory_budget.h"

enum { GRACE_MS = 10 * 60 * 1000 };

struct Player;

// The players who are in their grace just now.
typedef struct {
    List by_size[MEMORY_BUDGET_MAGNITUDES];
    size_t bytes;
} Disconnected;

void grace_allow(struct Player *player);
// The player has left on purpose, or was sent away.
void grace_forbid(struct Player *player);
// Its session has gone, or a new one has come.
void grace_begin(struct Player *player);
void grace_pause(struct Player *player);
// If it is disconnected, its time is up.
void grace_cut_short(struct Player *player);
void grace_end_all(Disconnected *disconnected);
