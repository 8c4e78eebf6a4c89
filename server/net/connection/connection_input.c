#include "server/net/connection/connection_input.h"

#include "protocol/audience.h"
#include "protocol/framer.h"
#include "server/session/send.h"

enum { WRITE_NS = 4000 }; // of a short reply, which comes after the turn's clock has stopped

static void detect(Connection *connection)
{
    const Buffer *unread = &connection->unread;
    Audience audience = audience_detect(unread->data, unread->length);
    if (audience == AUDIENCE_UNKNOWN && connection->peer_ended)
        audience = unread->length ? AUDIENCE_SCRIPT : AUDIENCE_PERSON;
    if (audience == AUDIENCE_UNKNOWN && unread->length > FRAMER_LONGEST_LINE)
        audience = AUDIENCE_PERSON;
    if (audience != AUDIENCE_UNKNOWN)
        connection_welcome(connection, audience);
}

// Returns how many bytes were taken.
static size_t consume(Connection *connection, const char *bytes, size_t length)
{
    Connections *owner = connection->owner;
    if (owner->serving != connection || !connection_accepts_input(connection))
        return 0;
    if (connection->stage == STAGE_ARRIVING)
        return connection->opener
                   ? connection->opener->read(connection->opener, connection, bytes, length)
                   : 0;
    if (!connection->session.output.bytes.data && owner->spare_count)
        connection->session.output.bytes = owner->spare_outputs[--owner->spare_count];
    return session_feed(&connection->session, bytes, length, owner->turn_began_ns);
}

static void receive_through(Connection *connection, Layer *layer, const char *bytes, size_t length)
{
    Buffer *unread = &connection->unread;
    if (!length || connection->stage >= STAGE_LINGERING)
        return;
    if (!unread->length)
        connection->unread_is_raw = false;
    if (layer) {
        layer->kind->receive(layer, bytes, length);
        return;
    }
    size_t taken = unread->length ? 0 : consume(connection, bytes, length);
    if (connection->stage == STAGE_CLOSED)
        return;
    buffer_append(unread, bytes + taken, length - taken);
    if (connection->stage == STAGE_DETECTING && !connection->unread_is_raw)
        detect(connection);
}

void layer_pass_up(Layer *layer, const char *bytes, size_t length)
{
    receive_through(layer->connection, layer->above, bytes, length);
}

static void consume_unread(Connection *connection)
{
    Buffer *unread = &connection->unread;
    if (connection->unread_is_raw) {
        Buffer raw = *unread;
        *unread = (Buffer){0};
        receive_through(connection, connection_top_layer(connection), raw.data, raw.length);
        buffer_fini(&raw);
        return;
    }
    buffer_splice(unread, 0, consume(connection, unread->data, unread->length), NULL, 0);
    if (!unread->length)
        buffer_fini(unread);
    else if (connection->stage == STAGE_DETECTING) // with what followed a PROXY header
        detect(connection);
}

void connection_receive_end(Connection *connection)
{
    connection->peer_ended = true;
    connection_set_reading(connection, false);
    if (connection->stage == STAGE_DETECTING)
        detect(connection);
    else if (connection->stage == STAGE_LINGERING && !connection->blocked)
        connection_close(connection);
}

static void read_now(Connection *connection)
{
    char *input = connection->owner->input;
    ssize_t length =
        connection->transport->read_now(connection, input, sizeof connection->owner->input);
    if (length > 0)
        receive_through(connection, connection->layers, input, (size_t)length);
    else if (length == 0)
        connection_receive_end(connection);
}

static void end_input(Connection *connection)
{
    if (connection->stage != STAGE_OPEN)
        connection->finishing = true;
    else if (connection->whole_lines)
        session_close(&connection->session);
    else
        connection->session.codec->kind->end_input(&connection->session);
}

static void begin_turn(Connection *connection)
{
    connection->owner->serving = connection;
    connection->owner->turn_began_ns = runtime_nanoseconds(connection->owner->runtime);
}

// Short replies are written together with those of others, which costs the kernel less.
static void end_turn(Connection *connection)
{
    Connections *owner = connection->owner;
    if (connection->stage == STAGE_OPEN &&
        output_sendable(&connection->session.output).count <= CONNECTION_WRITTEN_OUT_OF_TURN)
        session_wake(&connection->session);
    else
        connection_settle(connection);
    uint64_t took = runtime_nanoseconds(owner->runtime) - owner->turn_began_ns + WRITE_NS;
    owner->serving = NULL;
    owner->spent_ns += took;
    if (connection->session.peer.quota)
        quota_spend(connection->session.peer.quota, QUOTA_LOOP, took);
}

void connection_take_turn(Connection *connection)
{
    begin_turn(connection);
    bool reads = connection->readable && connection_wants_input(connection);
    connection->readable = false;
    if (connection->unread.length && connection_accepts_input(connection))
        consume_unread(connection);
    else if (reads)
        read_now(connection);
    else if (connection->peer_ended && connection_accepts_input(connection))
        end_input(connection);
    if (connection->stage == STAGE_LINGERING && !connection->peer_ended)
        connection_set_reading(connection, true);
    end_turn(connection);
}

static void on_silence(Deadline *deadline)
{
    Connection *connection = CONTAINER_OF(deadline, Connection, deadline);
    read_now(connection); // the loop may have been busy while the client spoke
    if (connection->stage == STAGE_DETECTING)
        connection_welcome(connection, AUDIENCE_PERSON);
}

void connection_begin(Connection *connection, Audience audience)
{
    if (connection_is_unwelcome(connection)) {
        connection_turn_away(connection, audience);
    } else if (audience != AUDIENCE_UNKNOWN) {
        connection_welcome(connection, audience);
    } else {
        connection->stage = STAGE_DETECTING;
        connection_set_deadline(connection, AUDIENCE_WAIT_MS, on_silence);
    }
}
