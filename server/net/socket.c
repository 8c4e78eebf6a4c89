#include "server/net/socket.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "server/net/connection/scheduler.h"

typedef struct {
    uv_tcp_t tcp;
    size_t writes; // that wait
    Connection connection;
} Socket;

typedef struct {
    uv_write_t request;
    char bytes[];
} Write;

static uv_stream_t *stream_of(Connection *connection)
{
    return (uv_stream_t *)&CONTAINER_OF(connection, Socket, connection)->tcp;
}

// For libuv's callbacks, which also tell the runtime what time it is.
static Connection *woken(void *handle)
{
    Socket *socket = CONTAINER_OF(handle, Socket, tcp);
    socket->connection.owner->runtime->deadlines.now = uv_now(socket->tcp.loop);
    return &socket->connection;
}

static int descriptor_of(const void *handle)
{
    uv_os_fd_t descriptor = -1;
    uv_fileno(handle, &descriptor);
    return descriptor;
}

static void on_closed(uv_handle_t *handle)
{
    connection_fini(woken(handle));
    free(CONTAINER_OF(handle, Socket, tcp));
}

static void close_socket(Connection *connection)
{
    uv_close((uv_handle_t *)stream_of(connection), on_closed);
}

// Without a buffer libuv only says that there is input, which stays in the kernel until its turn.
static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)handle, (void)suggested;
    *buffer = uv_buf_init(NULL, 0);
}

static void on_readable(uv_stream_t *stream, ssize_t status, const uv_buf_t *buffer)
{
    (void)buffer;
    if (status == UV_ENOBUFS)
        scheduler_note_input(woken(stream));
    else
        connection_close(woken(stream));
}

static void set_reading(Connection *connection, bool reading)
{
    if (!reading)
        uv_read_stop(stream_of(connection));
    else if (uv_read_start(stream_of(connection), on_allocate, on_readable) != 0)
        connection_close(connection);
}

static ssize_t read_now(Connection *connection, char *bytes, size_t room)
{
    ssize_t length = recv(descriptor_of(stream_of(connection)), bytes, room, MSG_DONTWAIT);
    if (length < 0 && errno != EAGAIN && errno != EINTR)
        connection_close(connection);
    return length;
}

static size_t *writes_of(Connection *connection)
{
    return &CONTAINER_OF(connection, Socket, connection)->writes;
}

// A pong of two bytes takes a whole request.
static size_t count_queued(Connection *connection)
{
    return uv_stream_get_write_queue_size(stream_of(connection)) +
           *writes_of(connection) * sizeof(Write);
}

// libuv's queue alone stands still while a slow reader drains the kernel's buffer.
static size_t count_unwritten(Connection *connection)
{
    int in_kernel = 0;
    ioctl(descriptor_of(stream_of(connection)), TIOCOUTQ, &in_kernel);
    return count_queued(connection) + (size_t)in_kernel;
}

static void on_written(uv_write_t *request, int status)
{
    Connection *connection = woken(request->handle);
    free(CONTAINER_OF(request, Write, request));
    --*writes_of(connection);
    if (status < 0)
        connection_close(connection);
    else if (!count_queued(connection))
        connection_drained(connection);
}

static bool write_later(Connection *connection, const char *bytes, size_t length)
{
    Write *write = memory_resize(NULL, sizeof *write + length);
    memcpy(write->bytes, bytes, length);
    uv_buf_t chunk = {.base = write->bytes, .len = length};
    bool queued = uv_write(&write->request, stream_of(connection), &chunk, 1, on_written) == 0;
    *writes_of(connection) += queued;
    if (queued)
        connection_blocked(connection);
    else
        free(write);
    return queued;
}

static void write_bytes(Connection *connection, const char *bytes, size_t length)
{
    // send() passes by the kernel's file layer, which libuv's write() goes through.
    ssize_t result = count_queued(connection)
                         ? 0
                         : send(descriptor_of(stream_of(connection)), bytes, length, MSG_NOSIGNAL);
    size_t written = (size_t)MAX(result, 0);
    if ((result < 0 && errno != EAGAIN && errno != EINTR) ||
        (written < length && !write_later(connection, bytes + written, length - written)))
        connection_close(connection);
}

static bool finish(Connection *connection)
{
    return shutdown(descriptor_of(stream_of(connection)), SHUT_WR) == 0;
}

void socket_set_options(uv_tcp_t *listener)
{
    static const struct {
        int level, name, value;
    } options[] = {
        {IPPROTO_TCP, TCP_NODELAY, 1},
        // A silent peer is given up after six minutes. libuv's own setting would allow a gap in the
        // network only ten seconds.
        {SOL_SOCKET, SO_KEEPALIVE, 1},
        {IPPROTO_TCP, TCP_KEEPIDLE, 60},
        {IPPROTO_TCP, TCP_KEEPINTVL, 30},
        {IPPROTO_TCP, TCP_KEEPCNT, 10},
        // Otherwise the kernel takes one byte of telnet's Synch out of the stream.
        {SOL_SOCKET, SO_OOBINLINE, 1},
        // Otherwise it holds megabytes for each client that does not read.
        {IPPROTO_TCP, TCP_NOTSENT_LOWAT, 64 << 10},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        setsockopt(descriptor_of(listener), options[i].level, options[i].name, &options[i].value,
                   sizeof options[i].value);
}

Connection *socket_accept(Connections *connections, uv_stream_t *listener)
{
    static const Transport transport = {write_bytes,     set_reading, read_now,    count_queued,
                                        count_unwritten, finish,      close_socket};
    Socket *socket = memory_zeroed(sizeof *socket);
    uv_tcp_init(listener->loop, &socket->tcp);
    connections->runtime->deadlines.now = uv_now(listener->loop);
    connection_init(&socket->connection, connections, &transport);
    if (uv_accept(listener, (uv_stream_t *)&socket->tcp) == 0)
        return &socket->connection;
    connection_close(&socket->connection);
    return NULL;
}

bool socket_peer_address(Connection *connection, Address *address)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } peer;
    if (uv_tcp_getpeername((uv_tcp_t *)stream_of(connection), &peer.any, &(int){sizeof peer}) != 0)
        return false;
    if (peer.any.sa_family == AF_INET)
        *address = address_from_ipv4(&peer.v4.sin_addr);
    else
        memcpy(address, &peer.v6.sin6_addr, sizeof *address);
    return true;
}
