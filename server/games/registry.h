// All the games, in menu order.
#pragma once

#include "server/games/common/game.h"

enum { GAME_MOST = 6 };

extern const Game *const games[];
extern const size_t game_count;

// Its place in `games`, or -1.
int game_find(const char *name);
