// Moves bytes between TCP sockets and sessions.
#pragma once

#include <uv.h>

#include "server/core/session.h"

enum { CONNECTIONS_SPARE_OUTPUTS = 128 };

// What all connections share.
typedef struct {
    Arcade *arcade;
    size_t most;
    uint64_t stall_ms; // how long a peer may take nothing of its output
    List all;
    // Lent to sessions that are answering, so that idle ones hold none.
    Buffer spare_outputs[CONNECTIONS_SPARE_OUTPUTS];
    size_t spare_count;
    char input[32 << 10];
} Connections;

// `audience` is UNKNOWN on the main port.
void connections_accept(Connections *connections, uv_stream_t *listener, Audience audience);
// Gives each woken session one turn.
void connections_serve_woken(Connections *connections);
void connections_fini(Connections *connections);
// Follows arcade_stop(): every connection gets a short while to take its last words.
void connections_stop(Connections *connections);
