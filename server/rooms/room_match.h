// A room's match: starting it, its timeouts, and telling each member its part.
#pragma once

#include "server/rooms/member.h"

// `asker` is the session whose request did it, and gets as its reply what the others get as a push.
// It may be NULL. Those who are away sit the match out, and at least two must be present.
void room_match_start(Room *room, Session *asker);
// Starts it if enough are present, and every person among them is ready.
bool room_match_start_if_ready(Room *room, Session *asker);
// With the house bots.
int room_match_count_present(const Room *room);
// After a restart, and again when the first person is back: sets the clocks as `paused_until` says.
void room_match_resume(Room *room);
// The member has moved or resigned, which added the events from `offset` on. It may close the room.
void room_match_report(Member *member, size_t offset, Session *asker);
// For a seat that leaves.
void room_match_resign(Member *member, const char *reason);
void room_match_play_bot(Member *member, const char *move);
// Tells the member its view: in a `play_moved` or a `play_update`, or with the history in a
// `play_looked`.
void room_match_show(const Member *member, const Message *message);
