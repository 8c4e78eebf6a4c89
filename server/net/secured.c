#include "server/net/secured.h"

#include <stdlib.h>

enum { LARGEST_SCRATCH = 128 << 10 };

typedef struct {
    Job job;
    Arcade *arcade;
    struct Secured *secured;
    Buffer input, plain, wire;
    TlsState state;
} Handshake;

typedef struct Secured {
    Layer layer;
    Socket *socket; // NULL once it has gone
    Tls *tls;
    bool handshaking;
} Secured;

static Buffer wire_scratch;

static Secured *secured_of(Connection *connection)
{
    return (Secured *)socket_of(connection)->layer;
}

static void destroy(Layer *layer)
{
    Secured *secured = (Secured *)layer;
    secured->socket = NULL;
    if (secured->handshaking)
        return;
    tls_destroy(secured->tls);
    free(secured);
}

static void send_wire(Connection *connection, Buffer *wire)
{
    if (wire->length && connection->stage != STAGE_CLOSED)
        socket_transport.write(connection, wire->data, wire->length);
    wire->length = 0;
    if (wire->capacity > LARGEST_SCRATCH)
        buffer_fini(wire);
}

static void deliver(Connection *connection, TlsState state, const Buffer *plain)
{
    if (state == TLS_FAILED)
        connection_close(connection);
    if (plain->length)
        connection_receive(connection, plain->data, plain->length);
    if (state == TLS_ENDED)
        connection_receive_end(connection);
}

static void shake(Job *job)
{
    Handshake *step = CONTAINER_OF(job, Handshake, job);
    step->state = tls_receive(step->secured->tls, step->input.data, step->input.length,
                              &step->plain, &step->wire);
}

static void on_shaken(Job *job)
{
    Handshake *step = CONTAINER_OF(job, Handshake, job);
    Secured *secured = step->secured;
    arcade_job_done(step->arcade, LANE_HANDSHAKE);
    secured->handshaking = false;
    if (secured->socket) {
        Connection *connection = &secured->socket->connection;
        send_wire(connection, &step->wire);
        if (connection->stage == STAGE_ARRIVING && step->state == TLS_HANDSHAKING)
            connection_set_reading(connection, true);
        else if (connection->stage == STAGE_ARRIVING && step->state != TLS_FAILED)
            connection_begin(connection, AUDIENCE_UNKNOWN);
        deliver(connection, step->state, &step->plain);
    } else {
        destroy(&secured->layer);
    }
    buffer_fini(&step->input);
    buffer_fini(&step->plain);
    buffer_fini(&step->wire);
    free(step);
}

static void receive(Socket *socket, const char *bytes, size_t length)
{
    Connection *connection = &socket->connection;
    Secured *secured = secured_of(connection);
    if (connection->stage == STAGE_ARRIVING) {
        Handshake *step = memory_zeroed(sizeof *step);
        *step = (Handshake){{.run = shake, .done = on_shaken}, connection->owner->arcade, secured};
        buffer_append(&step->input, bytes, length);
        secured->handshaking = true;
        connection_set_reading(connection, false);
        arcade_submit(step->arcade, LANE_HANDSHAKE, &step->job);
    } else if (connection->stage < STAGE_LINGERING) {
        Buffer *plain = &connection->owner->whole;
        plain->length = 0;
        TlsState state = tls_receive(secured->tls, bytes, length, plain, &wire_scratch);
        send_wire(connection, &wire_scratch);
        deliver(connection, state, plain);
    }
}

static size_t write_bytes(Connection *connection, const char *bytes, size_t length)
{
    if (!tls_send(secured_of(connection)->tls, bytes, length, &wire_scratch))
        connection_close(connection);
    send_wire(connection, &wire_scratch);
    return length;
}

static bool finish(Connection *connection)
{
    tls_finish(secured_of(connection)->tls, &wire_scratch);
    send_wire(connection, &wire_scratch);
    return connection->stage != STAGE_CLOSED && socket_transport.finish(connection);
}

void secured_begin(Socket *socket, Certificate *certificate)
{
    static Transport transport;
    transport = socket_transport;
    transport.write = write_bytes;
    transport.finish = finish;

    Connection *connection = &socket->connection;
    Tls *tls = connection_is_beyond_telling(connection) ? NULL : tls_create(certificate);
    if (!tls) {
        connection_close(connection);
        return;
    }
    Secured secured = {{receive, destroy}, socket, tls};
    socket->layer = memory_copy(&secured, sizeof secured);
    connection->transport = &transport;
    connection_set_reading(connection, true);
}
