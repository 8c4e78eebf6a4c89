#pragma once

#include "server/core/session.h"

// For a stand-in that has come for a waiting rival: it is paired at once, or left with no place.
void matchmaking_pair_or_leave(Session *session, int game, uint64_t waited_ms);
