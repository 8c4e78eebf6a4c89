// A session and a player here for one who is connected to another node. Rooms treat it as any
// other. Its results go to the store from here, and its output goes home once they have.
#pragma once

#include "server/core/session.h"

// In the host's place, for a woken session that stands in.
void stand_in_serve(Session *session);
// The player is leaving this node: a stand-in without a session keeps its place in a room.
void stand_in_relieve(Player *player);
// Gives the player any place that a stand-in holds here under its name.
void stand_in_hand_back(Player *player);
void stand_ins_forget_node(Arcade *arcade, int64_t node);
