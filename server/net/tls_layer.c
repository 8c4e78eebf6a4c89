#include "server/net/tls_layer.h"

#include <stdlib.h>

#include "protocol/audience.h"
#include "server/net/connection/connection_input.h"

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
} TlsLayer;

static void destroy(Layer *layer)
{
    TlsLayer *tls_layer = (TlsLayer *)layer;
    layer->connection = NULL;
    if (tls_layer->stepping) {
        job_cancel(&tls_layer->job);
        return;
    }
    tls_destroy(tls_layer->tls);
    free(tls_layer);
}

static void deliver(TlsLayer *tls_layer, const Buffer *plain)
{
    Layer *layer = &tls_layer->layer;
    if (tls_layer->state != TLS_HANDSHAKING)
        layer->memory = OPEN_BYTES + (tls_is_mid_record(tls_layer->tls) ? RECORD_BYTES : 0);
    if (tls_layer->state == TLS_FAILED)
        connection_close(layer->connection);
    layer_pass_up(layer, plain->data, plain->length);
    if (tls_layer->state == TLS_ENDED && layer->connection->stage != STAGE_CLOSED)
        connection_receive_end(layer->connection);
}

static void shake(Job *job)
{
    TlsLayer *tls_layer = CONTAINER_OF(job, TlsLayer, job);
    tls_layer->state = tls_receive(tls_layer->tls, tls_layer->input.data, tls_layer->input.length,
                                   &tls_layer->plain, &tls_layer->wire);
}

static void on_shaken(Job *job)
{
    TlsLayer *tls_layer = CONTAINER_OF(job, TlsLayer, job);
    Connection *connection = tls_layer->layer.connection;
    tls_layer->stepping = false;
    if (connection && connection->stage == STAGE_ARRIVING) {
        connection->paused = false;
        layer_pass_down(&tls_layer->layer, &tls_layer->wire);
        bool shaken = tls_layer->state == TLS_OPEN || tls_layer->state == TLS_ENDED;
        if (shaken && connection->stage == STAGE_ARRIVING && !connection->opener)
            connection_begin(connection, AUDIENCE_UNKNOWN);
        deliver(tls_layer, &tls_layer->plain);
        connection_settle(connection);
    }
    buffer_fini(&tls_layer->input);
    buffer_fini(&tls_layer->plain);
    buffer_fini(&tls_layer->wire);
    if (!connection)
        destroy(&tls_layer->layer);
}

static void receive(Layer *layer, const char *bytes, size_t length)
{
    TlsLayer *tls_layer = (TlsLayer *)layer;
    Connection *connection = layer->connection;
    Connections *owner = connection->owner;
    if (tls_layer->state == TLS_HANDSHAKING) {
        buffer_append(&tls_layer->input, bytes, length);
        layer->memory = HANDSHAKE_BYTES + tls_layer->input.capacity;
        tls_layer->stepping = connection->paused = true;
        tls_layer->job = (Job){.run = shake, .done = on_shaken};
        job_submit(owner->runtime, &tls_layer->job, LANE_HANDSHAKE, connection->session.peer.quota);
        return;
    }
    owner->decrypted.length = 0;
    tls_layer->state =
        tls_receive(tls_layer->tls, bytes, length, &owner->decrypted, &owner->encrypted);
    layer_pass_down(layer, &owner->encrypted);
    deliver(tls_layer, &owner->decrypted);
}

static void send_bytes(Layer *layer, const char *bytes, size_t length)
{
    Buffer *wire = &layer->connection->owner->encrypted;
    if (!tls_send(((TlsLayer *)layer)->tls, bytes, length, wire))
        connection_close(layer->connection);
    layer_pass_down(layer, wire);
}

static void finish(Layer *layer)
{
    Buffer *wire = &layer->connection->owner->encrypted;
    tls_finish(((TlsLayer *)layer)->tls, wire);
    layer_pass_down(layer, wire);
}

void tls_layer_begin(Connection *connection, Certificate *certificate)
{
    static const LayerKind kind = {receive, send_bytes, finish, destroy};
    Tls *tls = tls_create(certificate);
    if (!tls) {
        connection_close(connection);
        return;
    }
    TlsLayer tls_layer = {.layer = {&kind, OPEN_BYTES}, .tls = tls, .state = TLS_HANDSHAKING};
    connection_add_layer(connection, memory_copy(&tls_layer, sizeof tls_layer));
}
