// The one way from a match to a player's stats, badges, rankings, rating, daily challenge, arena
// and history.
#pragma once

#include "server/players/player.h"

// Counts the events from `offset` on, and the result if the match has ended for its seat. The
// player takes the match. `rival` is NULL unless it is rated. Returns the badges just earned.
BadgeSet results_count(Player *player, Match *match, size_t offset, const Rating *rival);
// Takes the counters that the player's proxy or home has counted, and perhaps `stored` already.
void results_take_changes(Player *player, const char *changes, bool stored);
// After its counters were replaced.
void results_recount_badges(Player *player);
// What the arena takes a finished match to be worth.
int64_t results_arena_value(const Match *match);
