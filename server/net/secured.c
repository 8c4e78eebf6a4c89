#include "server/net/secured.h"

#include <stdlib.h>

#include "server/net/connection_input.h"

// What OpenSSL holds for a connection.
enum { HANDSHAKE_BYTES = 64 << 10, OPEN_BYTES = 16 << 10, RECORD_BYTES = 17 << 10 };

typedef struct {
    Layer layer; // its connection is NULL once that has gone
    Tls *tls;
    TlsState state;
    // A step of the handshake.
    Job job;
    bool stepping;
    Buffer input, plain, wire;
} Secured;

static void destroy(Layer *layer)
{
    Secured *secured = (Secured *)layer;
    layer->connection = NULL;
    if (secured->stepping) {
        job_cancel(&secured->job);
        return;
    }
    tls_destroy(secured->tls);
    free(secured);
}

static void deliver(Secured *secured, const Buffer *plain)
{
    Layer *layer = &secured->layer;
    if (secured->state != TLS_HANDSHAKING)
        layer->memory = OPEN_BYTES + (tls_is_mid_record(secured->tls) ? RECORD_BYTES : 0);
    if (secured->state == TLS_FAILED)
        connection_close(layer->connection);
    layer_pass_up(layer, plain->data, plain->length);
    if (secured->state == TLS_ENDED && layer->connection->stage != STAGE_CLOSED)
        connection_receive_end(layer->connection);
}

static void shake(Job *job)
{
    Secured *secured = CONTAINER_OF(job, Secured, job);
    secured->state = tls_receive(secured->tls, secured->input.data, secured->input.length,
                                 &secured->plain, &secured->wire);
}

static void on_shaken(Job *job)
{
    Secured *secured = CONTAINER_OF(job, Secured, job);
    Connection *connection = secured->layer.connection;
    secured->stepping = false;
    if (connection && connection->stage == STAGE_ARRIVING) {
        connection->paused = false;
        layer_pass_down(&secured->layer, &secured->wire);
        bool shaken = secured->state == TLS_OPEN || secured->state == TLS_ENDED;
        if (shaken && connection->stage == STAGE_ARRIVING && !connection->opener)
            connection_begin(connection, AUDIENCE_UNKNOWN);
        deliver(secured, &secured->plain);
        connection_settle(connection);
    }
    buffer_fini(&secured->input);
    buffer_fini(&secured->plain);
    buffer_fini(&secured->wire);
    if (!connection)
        destroy(&secured->layer);
}

static void receive(Layer *layer, const char *bytes, size_t length)
{
    Secured *secured = (Secured *)layer;
    Connection *connection = layer->connection;
    Connections *owner = connection->owner;
    if (secured->state == TLS_HANDSHAKING) {
        buffer_append(&secured->input, bytes, length);
        layer->memory = HANDSHAKE_BYTES + secured->input.capacity;
        secured->stepping = connection->paused = true;
        secured->job = (Job){.run = shake, .done = on_shaken};
        job_submit(owner->arcade, &secured->job, LANE_HANDSHAKE, connection->session.peer.quota);
        return;
    }
    owner->decrypted.length = 0;
    secured->state = tls_receive(secured->tls, bytes, length, &owner->decrypted, &owner->encrypted);
    layer_pass_down(layer, &owner->encrypted);
    deliver(secured, &owner->decrypted);
}

static void send_bytes(Layer *layer, const char *bytes, size_t length)
{
    Buffer *wire = &layer->connection->owner->encrypted;
    if (!tls_send(((Secured *)layer)->tls, bytes, length, wire))
        connection_close(layer->connection);
    layer_pass_down(layer, wire);
}

static void finish(Layer *layer)
{
    Buffer *wire = &layer->connection->owner->encrypted;
    tls_finish(((Secured *)layer)->tls, wire);
    layer_pass_down(layer, wire);
}

void secured_begin(Connection *connection, Certificate *certificate)
{
    static const LayerKind kind = {receive, send_bytes, finish, destroy};
    Tls *tls = tls_create(certificate);
    if (!tls) {
        connection_close(connection);
        return;
    }
    Secured secured = {.layer = {&kind, OPEN_BYTES}, .tls = tls, .state = TLS_HANDSHAKING};
    connection_add_layer(connection, memory_copy(&secured, sizeof secured));
}
