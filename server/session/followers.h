// Those who watch a player's solo matches.
#pragma once

#include "server/session/session.h"

extern const Message push_watch_ended;

// The follower must have no place.
void followers_add(Player *player, Player *follower);
void followers_publish(Sessions *sessions, const Player *player, Value value);
// Tells them, and sends them away.
void followers_end(Sessions *sessions, Player *player);
