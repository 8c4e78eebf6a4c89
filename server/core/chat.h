#pragma once

#include "server/core/session.h"

enum { CHAT_LONGEST = 200, CHAT_PACE_MS = 1000 };

// Another player who is online, for one message of the session's allowance. On NULL the request
// has been refused.
Player *chat_reach(Session *session, const char *name);
bool chat_ignores(const Player *listener, const Player *speaker);
