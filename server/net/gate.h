// From an accepted socket to a connection on its port's transport: who the client is, by the
// socket or by a PROXY header.
#pragma once

#include "server/net/ports.h"
#include "server/net/secured.h"
#include "server/net/web.h"

typedef struct {
    Connections *connections;
    const Ports *ports;
    Certificate *certificate;
    Web *web;
    uint64_t quiet_until; // about bad PROXY headers
} Gate;

void gate_accept(Gate *gate, uv_stream_t *listener, Port port);
void gate_accept_operator(Gate *gate, uv_stream_t *listener);
