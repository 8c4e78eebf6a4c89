// A batch of matches with hidden keys, for scoring a bot.
#pragma once

#include "server/core/arcade.h"

// The match, an arena one, has just ended.
void arena_count_result(Player *player, const Match *match);
// Lets a house bot play a solo match to its end. Slow: not for the loop.
void arena_play_out(Match *match, const DataTable *data, Strength strength);
