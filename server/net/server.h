// The event loop: listeners, signals, timers and the order of shutdown.
#pragma once

#include "server/core/arcade.h"

typedef struct {
    const char *listen;
    int32_t port, json_port;
    int32_t max_connections, stall_seconds, turn_seconds;
} ServerSettings;

// Hosts `arcade`, whose borrowed members but `host` are set, until SIGINT or SIGTERM. Returns the
// process's exit status.
int server_run(const ServerSettings *settings, Arcade *arcade);
