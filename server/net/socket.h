// The transport over a stream socket.
#pragma once

#include <uv.h>

#include "common/address.h"
#include "server/net/connection/connection.h"

// For a listener, whose clients' sockets inherit the options.
void socket_set_options(uv_tcp_t *listener);
// NULL if the client has gone already. The connection frees itself once it has closed.
Connection *socket_accept(Connections *connections, uv_stream_t *listener);
bool socket_peer_address(Connection *connection, Address *address);
