#pragma once

#include "server/session/session.h"

enum { CHAT_LONGEST = 200, CHAT_PACE_MS = 1000 };

// Spends one line of the session's rate limit. On false the request has been refused.
bool chat_take_turn(Session *session);
// To the player here of that name, unless it ignores the player of that id.
void chat_push(Sessions *sessions, const char *name, int64_t speaker, Value value);
