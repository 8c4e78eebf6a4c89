// The event loop: signals, timers and the order of shutdown.
#pragma once

#include "server/core/arcade.h"
#include "server/net/ports.h"

// Hosts `arcade`, whose borrowed members but `host` are set, until SIGINT or SIGTERM. Returns the
// process's exit status.
int server_run(const Ports *ports, Arcade *arcade);
