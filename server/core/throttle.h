// Slows down a client whose requests make work for later: for the store, for other nodes or for a
// crowd. Its input waits, and nothing is refused.
#pragma once

#include "server/core/session.h"

// The present request, if there is one, has made so much work. A client may be a second ahead.
static inline void throttle_add(Arcade *arcade, uint64_t milliseconds)
{
    arcade->throttle_ms += milliseconds;
}

// After each request. If the session must wait, it accepts no input until it is woken.
void throttle_apply(Session *session);
void throttle_fini(Session *session);
