// The server's connections and ports on a sim, over memory in the place of sockets. It all lasts
// until the test ends.
#pragma once

#include "server/net/accept.h"
#include "tests/support/sim.h"

typedef struct {
    Sim *sim;
    Ports ports;
    Connections connections;
    Acceptor acceptor;
} Wires;

typedef struct {
    Wires *wires;
    Connection connection;
    Buffer unsent, received;
    size_t queued; // what it has been sent while it is deaf
    bool deaf, ended, finished, closed;
} Wire;

// The sim can have no SimClient from then on.
Wires *wires_create(Sim *sim);
// Like one pass of the loop. Returns whether anything is left to do.
bool wires_pass(Wires *wires);
void wires_settle(Wires *wires);

Wire *wire_open(Wires *wires, Port port, const char *address);
// Without settling.
void wire_send(Wire *wire, const void *bytes, size_t length);
// Takes what it was sent while it was deaf.
void wire_listen(Wire *wire);
