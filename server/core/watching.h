// Spectators of rooms, and followers of players who allow it.
#pragma once

#include "server/core/play.h"

extern const Message push_watch_ended;

// Passes a solo match's news on to its player's followers, unless the match is sealed.
void watching_relay(const Player *player, const Match *match, const Moved *moved);
// Sends the followers away.
void watching_end(Player *player);
