// A registered player's language, colour and plain mode are remembered.
#pragma once

#include "server/session/session.h"

enum { CHOSE_LANG = 1, CHOSE_COLOR = 2, CHOSE_PLAIN = 4 };

// The session has just set these on its screen.
void preferences_choose(Session *session, unsigned chosen);
// On entering an account: what was chosen on this connection is kept, and the rest is recalled.
void preferences_merge(Session *session);
