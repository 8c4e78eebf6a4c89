#include "server/net/connection.h"

#include <stdlib.h>
#include <sys/ioctl.h>

enum {
    LINGER_MS = 1000, // for the peer to close first, since closing over unread input sends a reset
    STOPPING_MS = 500,
    KEEPALIVE_SECONDS = 60,
    LARGEST_SPARE = 32 << 10,
};

typedef enum { DETECTING, OPEN, LINGERING, CLOSED } Stage;

typedef struct {
    uv_tcp_t tcp;
    Connections *owner;
    Link link;
    Stage stage;
    bool reading, peer_ended, writing;
    Deadline deadline;
    size_t unwritten; // when the stall deadline was set
    Buffer unread;
    Session session; // from OPEN on
} Connection;

typedef struct {
    uv_write_t request;
    Buffer bytes;
} Write;

static void serve(Connection *connection);
static void receive(Connection *connection, const char *bytes, size_t length);

static uv_stream_t *stream_of(Connection *connection)
{
    return (uv_stream_t *)&connection->tcp;
}

static Connection *connection_of(void *handle)
{
    return CONTAINER_OF(handle, Connection, tcp);
}

static void set_deadline(Connection *connection, uint64_t delay, DeadlineFn *expire)
{
    deadline_set(&connection->owner->arcade->deadlines, &connection->deadline, delay, expire);
}

static void cancel_deadline(Connection *connection)
{
    deadline_cancel(&connection->owner->arcade->deadlines, &connection->deadline);
}

static void on_closed(uv_handle_t *handle)
{
    Connection *connection = connection_of(handle);
    list_remove(&connection->owner->all, &connection->link);
    buffer_fini(&connection->unread);
    free(connection);
}

static void close_now(Connection *connection)
{
    if (connection->stage == CLOSED)
        return;
    if (connection->stage == OPEN)
        session_fini(&connection->session);
    connection->stage = CLOSED;
    cancel_deadline(connection);
    uv_close((uv_handle_t *)&connection->tcp, on_closed);
}

static void on_time_up(Deadline *deadline)
{
    close_now(CONTAINER_OF(deadline, Connection, deadline));
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)suggested;
    Connections *owner = connection_of(handle)->owner;
    *buffer = (uv_buf_t){.base = owner->input, .len = sizeof owner->input};
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *buffer)
{
    Connection *connection = connection_of(stream);
    connection->owner->arcade->deadlines.now = uv_now(stream->loop);
    if (length == UV_EOF && connection->stage != LINGERING) {
        connection->peer_ended = true;
        receive(connection, "", 0);
    } else if (length < 0) {
        close_now(connection);
    } else if (length > 0 && connection->stage != LINGERING) {
        receive(connection, buffer->base, (size_t)length);
    }
}

static void set_reading(Connection *connection, bool reading)
{
    if (reading == connection->reading)
        return;
    connection->reading = reading;
    if (!reading)
        uv_read_stop(stream_of(connection));
    else if (uv_read_start(stream_of(connection), on_allocate, on_read) != 0)
        close_now(connection);
}

// libuv's queue alone stands still while a slow reader drains the kernel's large buffer.
static size_t count_unwritten(Connection *connection)
{
    uv_os_fd_t socket = -1;
    int in_kernel = 0;
    uv_fileno((uv_handle_t *)&connection->tcp, &socket);
    ioctl(socket, TIOCOUTQ, &in_kernel);
    return uv_stream_get_write_queue_size(stream_of(connection)) + (size_t)in_kernel;
}

static void watch_for_stall(Connection *connection);

static void on_stall_check(Deadline *deadline)
{
    Connection *connection = CONTAINER_OF(deadline, Connection, deadline);
    if (count_unwritten(connection) < connection->unwritten)
        watch_for_stall(connection);
    else
        close_now(connection);
}

static void watch_for_stall(Connection *connection)
{
    Connections *owner = connection->owner;
    connection->unwritten = count_unwritten(connection);
    if (owner->arcade->stopping)
        set_deadline(connection, STOPPING_MS, on_time_up);
    else
        set_deadline(connection, owner->stall_ms, on_stall_check);
}

static void on_written(uv_write_t *request, int status)
{
    Connection *connection = connection_of(request->handle);
    Write *write = CONTAINER_OF(request, Write, request);
    buffer_fini(&write->bytes);
    free(write);
    connection->writing = false;
    if (status < 0) {
        close_now(connection);
    } else if (connection->stage == OPEN) {
        cancel_deadline(connection);
        session_wake(&connection->session);
    }
}

static void write_later(Connection *connection, const char *bytes, size_t length)
{
    Write *write = memory_zeroed(sizeof *write);
    buffer_append(&write->bytes, bytes, length);
    uv_buf_t chunk = {.base = write->bytes.data, .len = length};
    if (uv_write(&write->request, stream_of(connection), &chunk, 1, on_written) == 0) {
        connection->writing = true;
        watch_for_stall(connection);
        return;
    }
    buffer_fini(&write->bytes);
    free(write);
    close_now(connection);
}

static void flush(Connection *connection)
{
    Session *session = &connection->session;
    Connections *owner = connection->owner;
    Buffer *output = &session->output;
    size_t length = connection->writing ? 0 : session_sendable(session);
    if (length) {
        int written = uv_try_write(stream_of(connection),
                                   &(uv_buf_t){.base = output->data, .len = length}, 1);
        if (written < 0 && written != UV_EAGAIN)
            close_now(connection);
        else if ((size_t)MAX(written, 0) < length)
            write_later(connection, output->data + MAX(written, 0),
                        length - (size_t)MAX(written, 0));
        if (connection->stage != OPEN)
            return;
        session_sent(session, length);
    }
    if (output->length || !output->data)
        return;
    if (owner->spare_count < CONNECTIONS_SPARE_OUTPUTS && output->capacity <= LARGEST_SPARE) {
        owner->spare_outputs[owner->spare_count++] = *output;
        *output = (Buffer){0};
    } else {
        buffer_fini(output);
    }
}

static void linger(Connection *connection)
{
    session_fini(&connection->session);
    connection->stage = LINGERING;
    uv_os_fd_t socket;
    if (connection->peer_ended || uv_fileno((uv_handle_t *)&connection->tcp, &socket) != 0 ||
        shutdown(socket, SHUT_WR) != 0) {
        close_now(connection);
        return;
    }
    set_deadline(connection, connection->owner->arcade->stopping ? STOPPING_MS : LINGER_MS,
                 on_time_up);
    set_reading(connection, true);
}

static size_t feed(Connection *connection, const char *bytes, size_t length)
{
    Connections *owner = connection->owner;
    if (!connection->session.output.data && owner->spare_count)
        connection->session.output = owner->spare_outputs[--owner->spare_count];
    return session_feed(&connection->session, bytes, length);
}

// After the session has had its turn: write, and decide what to wait for.
static void settle(Connection *connection)
{
    Session *session = &connection->session;
    flush(connection);
    if (connection->stage != OPEN)
        return;
    if (session->closing) {
        session_leave(session);
        if (!session->output.length && !connection->writing) {
            linger(connection);
            return;
        }
    }
    bool has_backlog = connection->unread.length || connection->peer_ended;
    if (has_backlog && session_accepts_input(session))
        session_wake(session);
    set_reading(connection, !has_backlog);
}

static void serve(Connection *connection)
{
    Buffer *unread = &connection->unread;
    if (unread->length) {
        buffer_splice(unread, 0, feed(connection, unread->data, unread->length), NULL, 0);
        if (!unread->length)
            buffer_fini(unread);
    } else if (connection->peer_ended && session_accepts_input(&connection->session)) {
        session_end_input(&connection->session);
    }
    settle(connection);
}

static void open_session(Connection *connection, Audience audience)
{
    cancel_deadline(connection);
    connection->stage = OPEN;
    session_init(&connection->session, connection->owner->arcade, audience);
    session_greet(&connection->session);
    serve(connection);
}

static void receive(Connection *connection, const char *bytes, size_t length)
{
    Buffer *unread = &connection->unread;
    if (connection->stage == OPEN) {
        // libuv would go on reading a full buffer: its last byte waits for the next turn.
        size_t offered = MIN(length, sizeof connection->owner->input - 1);
        size_t taken = feed(connection, bytes, offered);
        buffer_append(unread, bytes + taken, length - taken);
        if (unread->length || connection->peer_ended)
            settle(connection);
        else
            session_wake(&connection->session);
        return;
    }
    buffer_append(unread, bytes, length);
    Audience audience = audience_detect(unread->data, unread->length);
    if (audience == AUDIENCE_UNKNOWN && connection->peer_ended)
        audience = unread->length ? AUDIENCE_SCRIPT : AUDIENCE_PERSON;
    if (audience != AUDIENCE_UNKNOWN)
        open_session(connection, audience);
}

static void on_silence(Deadline *deadline)
{
    Connection *connection = CONTAINER_OF(deadline, Connection, deadline);
    // The loop may have stalled while the client spoke in time.
    char *input = connection->owner->input;
    uv_os_fd_t socket = -1;
    uv_fileno((uv_handle_t *)&connection->tcp, &socket);
    ssize_t length = recv(socket, input, sizeof connection->owner->input, MSG_DONTWAIT);
    if (length > 0)
        receive(connection, input, (size_t)length);
    if (connection->stage == DETECTING)
        open_session(connection, AUDIENCE_PERSON);
}

static void turn_away(Connection *connection, Audience audience)
{
    connection->stage = OPEN;
    session_init(&connection->session, connection->owner->arcade,
                 audience == AUDIENCE_JSON ? audience : AUDIENCE_SCRIPT);
    session_dismiss(&connection->session, &push_full);
    flush(connection);
    close_now(connection);
}

void connections_accept(Connections *connections, uv_stream_t *listener, Audience audience)
{
    Connection *connection = memory_zeroed(sizeof *connection);
    connection->owner = connections;
    connections->arcade->deadlines.now = uv_now(listener->loop);
    list_append(&connections->all, &connection->link);
    uv_tcp_init(listener->loop, &connection->tcp);
    if (uv_accept(listener, stream_of(connection)) != 0) {
        close_now(connection);
        return;
    }
    uv_tcp_nodelay(&connection->tcp, 1);
    uv_tcp_keepalive(&connection->tcp, 1, KEEPALIVE_SECONDS);
    if (connections->all.count > connections->most) {
        turn_away(connection, audience);
    } else if (audience != AUDIENCE_UNKNOWN) {
        open_session(connection, audience);
    } else {
        set_deadline(connection, AUDIENCE_WAIT_MS, on_silence);
        set_reading(connection, true);
    }
}

void connections_serve_woken(Connections *connections)
{
    List *woken = &connections->arcade->woken;
    for (size_t turns = woken->count; turns > 0 && woken->first; turns--) {
        Session *session = LIST_ITEM(woken->first, Session, woken);
        list_remove(woken, &session->woken);
        serve(CONTAINER_OF(session, Connection, session));
    }
}

void connections_stop(Connections *connections)
{
    LIST_EACH (&connections->all, Connection, link, connection) {
        if (connection->stage == DETECTING)
            close_now(connection);
        else if (connection->stage != CLOSED && deadline_is_set(&connection->deadline))
            set_deadline(connection, STOPPING_MS, on_time_up);
    }
}

void connections_fini(Connections *connections)
{
    while (connections->spare_count)
        buffer_fini(&connections->spare_outputs[--connections->spare_count]);
}
