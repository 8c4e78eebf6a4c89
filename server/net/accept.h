// From an accepted socket to a connection with its port's layers: who the client is, by the socket
// or by a PROXY header.
#pragma once

#include "server/net/connection/connection.h"
#include "server/net/connection/ports.h"
#include "server/net/tls.h"

typedef struct {
    Connections *connections;
    const Ports *ports;
    Certificate *certificate;
    uint64_t quiet_until; // about bad PROXY headers
} Acceptor;

// `address` is that of the socket's other end.
void accept_connection(Acceptor *acceptor, Connection *connection, Port port,
                       const Address *address);
void accept_operator(Connection *connection);
