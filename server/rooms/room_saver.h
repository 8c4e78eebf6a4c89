// Puts rooms into the saver's batches, so that a room's position and its results are stored
// together. A match is stored as it stands when it is first saved, and from then on only its moves
// are added.
#pragma once

#include "server/rooms/room.h"

// The room has changed. It is stored from the moment that it has a registered player.
void room_saver_touch(Room *room);
// For the saver's hook `add_parts`.
void room_saver_add_changes(Rooms *rooms);
// It is about to go for good.
void room_saver_forget(Room *room);
// It is about to go because the server stops. Returns whether anybody can come back to it.
bool room_saver_keep(Room *room);
// Removes what the store has of a room that cannot be taken up again. `match` may be 0.
void room_saver_discard(Players *players, const char *code, int64_t match);
