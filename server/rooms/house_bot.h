// House bots. Each thinks off the loop, on a copy of the match, and sees only its seat's view.
#pragma once

#include "server/rooms/room.h"

// How long the room's bots wait before a move.
uint64_t house_bots_pause_ms(const Room *room);
// Lets a bot that is due think, and calls room_match_play_bot() later. While nobody would see the
// move or be counted by it, the bots wait: call this again when somebody comes.
void house_bots_think(Room *room);
// The room is closing.
void house_bots_stop(Room *room);
