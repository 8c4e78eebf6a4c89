// The listening sockets, and the ready line.
#pragma once

#include <uv.h>

#include "server/net/accept.h"

typedef struct {
    uv_tcp_t tcp;
    Acceptor *acceptor; // NULL unless it is open
    Port port;
    char host[INET6_ADDRSTRLEN];
    int number;
    int arrivals; // in this pass of the loop
} Listener;

// Zeroed is closed.
typedef struct {
    Listener ports[PORTS], admin;
} Listeners;

// On false, one line on standard error has said why. listeners_close() is due either way.
bool listeners_open(Listeners *listeners, uv_loop_t *loop, Acceptor *acceptor);
// Once in each pass of the loop, of which each lets only a few clients in.
void listeners_resume(Listeners *listeners);
void listeners_announce(const Listeners *listeners);
void listeners_close(Listeners *listeners);
