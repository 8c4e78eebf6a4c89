// The transport over a stream socket, on which others can be laid.
#pragma once

#include "server/net/connection.h"

typedef struct Socket Socket;

// What takes a socket's bytes before its connection does.
typedef struct Layer {
    void (*receive)(Socket *socket, const char *bytes, size_t length);
    void (*destroy)(struct Layer *layer); // the socket has gone
    size_t most_wanted;                   // of the next read; 0 for any amount
} Layer;

struct Socket {
    uv_tcp_t tcp;
    Layer *layer;
    Connection connection;
};

extern const Transport socket_transport;

// NULL if the client has gone already. The socket frees itself once its connection has closed.
Socket *socket_accept(Connections *connections, uv_stream_t *listener);
int socket_descriptor(const Socket *socket);
// What the kernel holds that the peer has not taken.
size_t socket_count_in_kernel(int descriptor);

static inline Socket *socket_of(Connection *connection)
{
    return CONTAINER_OF(connection, Socket, connection);
}
