// The event loop: signals, timers and the order of shutdown.
#pragma once

#include "server/app/app.h"
#include "server/net/connection/ports.h"

// Hosts `app`, whose runtime's borrowed members but `host` are set, until SIGINT or SIGTERM.
// Returns the process's exit status.
int server_run(const Ports *ports, App *app);
