// The daily challenge: one key a game for everybody, each UTC day.
#pragma once

#include "server/core/arcade.h"

// The match, a daily one, has just ended.
void daily_count_result(Player *player, const Match *match);
// Days in a row with an attempt, up to today or yesterday.
int64_t daily_streak(const Arcade *arcade, const Daily *daily);
