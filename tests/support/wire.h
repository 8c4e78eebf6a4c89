// The server's connections and ports on a stage, over memory in the place of sockets. It all lasts
// until the test ends.
#pragma once

#include "server/net/gate.h"
#include "tests/support/stage.h"

typedef struct {
    Stage *stage;
    Ports ports;
    Connections connections;
    Gate gate;
} Wires;

typedef struct {
    Wires *wires;
    Connection connection;
    Buffer unsent, received;
    size_t queued; // what it has been sent while it is deaf
    bool deaf, ended, finished, closed;
} Wire;

// The stage can have no Visitor from then on.
Wires *wires_create(Stage *stage);
// Like one pass of the loop. Returns whether anything is left to do.
bool wires_pass(Wires *wires);
void wires_settle(Wires *wires);

Wire *wire_open(Wires *wires, Port port, const char *address);
// Without settling.
void wire_send(Wire *wire, const void *bytes, size_t length);
// Takes what it was sent while it was deaf.
void wire_listen(Wire *wire);
