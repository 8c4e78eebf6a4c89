// The listening sockets, and the ready line.
#pragma once

#include "server/net/gate.h"

typedef struct {
    uv_tcp_t tcp;
    Gate *gate; // NULL unless it is open
    Port port;
    char host[INET6_ADDRSTRLEN];
    int number;
} Listener;

// Zeroed is closed.
typedef struct {
    Listener ports[PORTS], admin;
} Listeners;

// On false, one line on standard error has said why. listeners_close() is due either way.
bool listeners_open(Listeners *listeners, Gate *gate);
void listeners_announce(const Listeners *listeners);
void listeners_close(Listeners *listeners);
