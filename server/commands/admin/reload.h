// Reading the data files and the certificate again, off the loop. With any fault, all that is in
// force stays.
#pragma once

#include "server/session/command.h"

extern const Command command_reload;

// `asker` gets the reply, and may be NULL. The outcome is logged.
void reload_begin(Sessions *sessions, Session *asker);
