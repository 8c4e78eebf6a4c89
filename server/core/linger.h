// A player who holds a ticket stays a while after its connection drops, with its place in a room.
#pragma once

#include "server/core/arcade.h"

enum { LINGER_WAIT_MS = 10 * 60 * 1000 };

void linger_allow(Player *player);
// The player has left on purpose, or was sent away.
void linger_forbid(Player *player);
// Its session has gone, or a new one has come.
void linger_begin(Player *player);
void linger_pause(Player *player);
// If it is away, its time is up.
void linger_cut_short(Player *player);
void lingers_end(Arcade *arcade);
