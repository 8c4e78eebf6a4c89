// A room's match: its clocks, its house bots, and telling each member its part.
#pragma once

#include "server/rooms/member.h"

// `asker` is the session whose request did it, and gets as its reply what the others get as a push.
// It may be NULL.
void room_match_start(Room *room, Session *asker);
// The member has moved or resigned, which added the events from `offset` on. It may close the room.
void room_match_report(Member *member, size_t offset, Session *asker);
// For a seat that leaves or runs out of time.
void room_match_resign(Member *member, const char *reason);
void room_match_play_bot(Member *member, const char *move);
// Tells the member its view: in a `play_moved` or a `play_update`, or with the history in a
// `play_looked`.
void room_match_show(const Member *member, const Message *message);
