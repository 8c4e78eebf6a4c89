// A room's match: turns, clocks, house bots, and telling each member its part.
#pragma once

#include "server/core/room.h"

// In these, `asker` is the session whose request did it, and gets as its reply what the others get
// as a push. It may be NULL.
void table_start(Room *room, Session *asker);
void table_withdraw(Member *member, const char *reason, Session *asker);
// Answers the member's session.
void table_move(Member *member, const char *move, int32_t turn);

void table_play_bot(Member *member, const char *move);

// Whether it has a seat whose outcome is open.
bool table_is_seated(const Member *member);
// Replies with the member's view, and with the history if `with_history`.
void table_look(const Member *member, bool with_history);
// Pushes the member's view.
void table_remind(const Member *member);
// Lets go of players who are away and have nothing to come back to. It may close the room.
void table_sweep(Room *room);
