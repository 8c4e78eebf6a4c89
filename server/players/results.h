// The one way from a match to a player's stats, badges, rankings, rating, daily challenge, arena
// and history.
#pragma once

#include "server/players/player.h"

// What a match from the queue means for one of its seats. Zeroed is any other match.
typedef struct {
    bool left_early;
    int64_t rival; // 0 unless it is rated
    Glicko rivals_rating;
} QueueResult;

// Counts the events from `offset` on, and the result if the match has ended for its seat. The
// player takes the match. `queued` may be NULL. Returns the badges just earned.
BadgeSet results_count(Player *player, Match *match, size_t offset, const QueueResult *queued);
// Each of the player's daily challenges whose time is over is lost.
void results_expire_dailies(Player *player);
// Once all of the batch have started and none is open: what has no result stays a loss.
void results_complete_arena_batch(Arena *arena);
// Takes the counters that the player's proxy or home has counted, and perhaps `stored` already.
void results_take_changes(Player *player, const char *changes, bool stored);
// Takes a match that was counted in the same way.
void results_keep_far_match(Player *player, Match *match, bool stored);
// After its counters were replaced.
void results_recount_badges(Player *player);
