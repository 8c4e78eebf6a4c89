// What the commands that put a player in company have in common.
#pragma once

#include "server/core/command.h"
#include "server/core/room.h"

extern const Message refusal_no_room, refusal_not_in_room;

// A Command's check: the player has no seat in a running match.
bool rooms_check_free(const Session *session, const void *request, Refusal *refusal);
// The same, and there is room and memory for one more.
bool rooms_check_openable(const Session *session, const void *request, Refusal *refusal);
// Counts a code that may be a guess. On false the request has been refused, whether or not there is
// such a room.
bool rooms_try_code(Session *session, const char *code);
// Leaves any room, queue or watch.
void rooms_step_out(Session *session);
// On false the request has been answered.
bool rooms_admit(Session *session, Room *room, Role role);
// A new room with the session in it, in the game's mode for two rivals.
Room *rooms_open_for_two(Session *session, int game, bool private);
void rooms_reply(Session *session, const Room *room);
