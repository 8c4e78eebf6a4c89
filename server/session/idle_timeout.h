// How long a session may take over a line, and how long it may say nothing.
#pragma once

#include "server/session/session.h"

extern const Message push_timed_out;

// At the start, and after each turn at its input.
void idle_timeout_note_input(Session *session, bool ended_a_request);
