// What the commands that give a player a place among others have in common.
#pragma once

#include "server/rooms/room.h"
#include "server/session/command.h"

extern const Message refusal_no_room;

// A Command's check: the player can leave its place without losing a match.
bool rooms_check_free(const Session *session, const void *request, Refusal *refusal);
// The same, and there is room and memory for one more.
bool rooms_check_openable(const Session *session, const void *request, Refusal *refusal);
// Enters the room of that code, on whichever node, and answers. Unless it is `known` to be right, a
// private or wrong code counts as a guess.
void rooms_enter(Session *session, const char *code, bool spectator, bool known);
// A new room with the player in it, in the game's mode for two rivals.
Room *rooms_open_for_two(Session *session, int game, bool private);
