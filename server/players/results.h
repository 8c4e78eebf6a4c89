// The one way from a match to a player's stats, badges, rankings, daily challenge, arena and
// history. Only a rating is counted in the store instead (rated_result.h).
#pragma once

#include "server/players/player.h"

// Counts the events from `offset` on, and the result if the match has ended for its seat. The
// player takes the match.  Returns the badges just earned.
BadgeSet results_count(Player *player, Match *match, size_t offset);
// Each of the player's daily challenges whose time is over is lost.
void results_expire_dailies(Player *player);
// Once all of the batch have started and none is open: what has no result stays a loss.
void results_complete_arena_batch(Arena *arena);
// Takes the counters that another node has counted: for a proxy, or for a guest by its proxy.
void results_take_changes(Player *player, const char *changes, bool stored);
// Takes a match that was counted in the same way.
void results_keep_far_match(Player *player, Match *match, bool stored);
// After its counters were replaced.
void results_recount_badges(Player *player);
