// Slows down a client whose requests make work for later: for the store, for other nodes or for a
// crowd. Its input waits, and nothing is refused.
#pragma once

#include "server/session/session.h"

// The present request, if there is one, has made so much work. A client may be a second ahead.
static inline void throttle_add(Sessions *sessions, uint64_t milliseconds)
{
    sessions->throttle_ms += milliseconds;
}

// It has pushed something to a player who may be slow to take it, and must not be buried until it
// is dropped.
void throttle_add_for_listener(const Session *listener);

// A new session waits for what its address still owes.
void throttle_init(Session *session);
// After each request, and each later step of one. If the session must wait, it accepts no input
// until it is woken.
void throttle_apply(Session *session);
void throttle_fini(Session *session);
