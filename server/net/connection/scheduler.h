// Whose turn it is at the loop. A client that has lately used little of its time is served as its
// bytes come. The others queue, the most modest first, and share a short while of each pass.
#pragma once

#include "server/net/connection/connection.h"

// For a transport that has something to read. The connection reads it in its turn, which may be
// now.
void scheduler_note_input(Connection *connection);
// Just before the loop sleeps: writes to each woken session, and gives turns to those that wait.
// Returns whether any is left.
bool scheduler_serve(Connections *connections);
void scheduler_stop(Connections *connections);
void scheduler_fini(Connections *connections);
