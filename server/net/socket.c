#include "server/net/socket.h"

#include <stdlib.h>
#include <sys/ioctl.h>

enum { KEEPALIVE_SECONDS = 60 };

typedef struct {
    uv_write_t request;
    char bytes[];
} Write;

static uv_stream_t *stream_of(Connection *connection)
{
    return (uv_stream_t *)&socket_of(connection)->tcp;
}

static Socket *socket_at(void *handle)
{
    return CONTAINER_OF(handle, Socket, tcp);
}

int socket_descriptor(const Socket *socket)
{
    uv_os_fd_t descriptor = -1;
    uv_fileno((const uv_handle_t *)&socket->tcp, &descriptor);
    return descriptor;
}

static void on_closed(uv_handle_t *handle)
{
    Socket *socket = socket_at(handle);
    if (socket->layer)
        socket->layer->destroy(socket->layer);
    connection_fini(&socket->connection);
    free(socket);
}

static void close_socket(Connection *connection)
{
    uv_close((uv_handle_t *)stream_of(connection), on_closed);
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)suggested;
    const Socket *socket = socket_at(handle);
    Connections *owner = socket->connection.owner;
    size_t wanted = socket->layer ? socket->layer->most_wanted : 0;
    *buffer = (uv_buf_t){.base = owner->input, .len = wanted ? wanted : sizeof owner->input};
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *buffer)
{
    Socket *socket = socket_at(stream);
    Connection *connection = &socket->connection;
    connections_note_time(connection->owner);
    if (length == UV_EOF)
        connection_receive_end(connection);
    else if (length < 0)
        connection_close(connection);
    else if (length > 0 && socket->layer)
        socket->layer->receive(socket, buffer->base, (size_t)length);
    else if (length > 0)
        connection_receive(connection, buffer->base, (size_t)length);
}

static void set_reading(Connection *connection, bool reading)
{
    if (!reading)
        uv_read_stop(stream_of(connection));
    else if (uv_read_start(stream_of(connection), on_allocate, on_read) != 0)
        connection_close(connection);
}

static void read_now(Connection *connection)
{
    char *input = connection->owner->input;
    ssize_t length = recv(socket_descriptor(socket_of(connection)), input,
                          sizeof connection->owner->input, MSG_DONTWAIT);
    if (length > 0)
        on_read(stream_of(connection), length, &(uv_buf_t){.base = input});
}

size_t socket_count_in_kernel(int descriptor)
{
    int count = 0;
    ioctl(descriptor, TIOCOUTQ, &count);
    return (size_t)count;
}

// libuv's queue alone stands still while a slow reader drains the kernel's large buffer.
static size_t count_unwritten(Connection *connection)
{
    return uv_stream_get_write_queue_size(stream_of(connection)) +
           socket_count_in_kernel(socket_descriptor(socket_of(connection)));
}

static void on_written(uv_write_t *request, int status)
{
    uv_stream_t *stream = request->handle;
    free(CONTAINER_OF(request, Write, request));
    if (status < 0)
        connection_close(&socket_at(stream)->connection);
    else if (!uv_stream_get_write_queue_size(stream))
        connection_drained(&socket_at(stream)->connection);
}

static bool write_later(Connection *connection, const char *bytes, size_t length)
{
    Write *write = memory_resize(NULL, sizeof *write + length);
    memcpy(write->bytes, bytes, length);
    uv_buf_t chunk = {.base = write->bytes, .len = length};
    bool queued = uv_write(&write->request, stream_of(connection), &chunk, 1, on_written) == 0;
    if (queued)
        connection_blocked(connection);
    else
        free(write);
    return queued;
}

static size_t write_bytes(Connection *connection, const char *bytes, size_t length)
{
    int result =
        uv_try_write(stream_of(connection), &(uv_buf_t){.base = (char *)bytes, .len = length}, 1);
    size_t written = (size_t)MAX(result, 0);
    if ((result < 0 && result != UV_EAGAIN) ||
        (written < length && !write_later(connection, bytes + written, length - written)))
        connection_close(connection);
    return length;
}

static bool finish(Connection *connection)
{
    return shutdown(socket_descriptor(socket_of(connection)), SHUT_WR) == 0;
}

const Transport socket_transport = {write_bytes,     set_reading, read_now,
                                    count_unwritten, finish,      close_socket};

Socket *socket_accept(Connections *connections, uv_stream_t *listener)
{
    Socket *socket = memory_zeroed(sizeof *socket);
    uv_tcp_init(listener->loop, &socket->tcp);
    connection_init(&socket->connection, connections, &socket_transport);
    if (uv_accept(listener, (uv_stream_t *)&socket->tcp) != 0) {
        connection_close(&socket->connection);
        return NULL;
    }
    uv_tcp_nodelay(&socket->tcp, 1);
    uv_tcp_keepalive(&socket->tcp, 1, KEEPALIVE_SECONDS);
    return socket;
}
