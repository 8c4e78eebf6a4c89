// A house bot's turn. It thinks off the loop, on a copy of the match, and sees only its seat's
// view.
#pragma once

#include "server/core/room.h"

// Calls table_play_bot() later, unless the room, the match or the turn has gone by then.
void house_bot_think(const Member *member);
