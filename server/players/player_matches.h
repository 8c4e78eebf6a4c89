// The matches that a player holds: its solo ones, and its copies of those that it ended in rooms.
#pragma once

#include "server/players/player.h"

// Gives a match that starts now its id and its time.
void players_name_match(Players *players, Match *match);
// Fills in the plan's data, and starts the match. Nobody holds it yet.
Match *players_create_match(Players *players, MatchPlan *plan);
// Takes a match that the player may hold already, and files it as open or as finished.
void player_keep_match(Player *player, Match *match);
// Whether it may take more memory, if need be by forgetting finished matches.
bool player_has_memory(Player *player, Refusal *refusal);

Match *player_find_match(const Player *player, int64_t id);
// The match of that name, or without a name the last that ended.
Match *player_recall_match(const Player *player, const char *name);
// The unfinished match of that game that was started last.
Match *player_latest_match(const Player *player, int game);

// Its current match, if that is its own and unfinished.
static inline Match *player_live_match(const Player *player)
{
    return player->current && player->current->status == STATUS_PLAYING ? player->current : NULL;
}
