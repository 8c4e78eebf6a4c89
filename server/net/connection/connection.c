#include "server/net/connection/connection.h"

#include <sys/param.h>

#include "server/codecs/codecs.h"
#include "server/session/abuse_limits.h"
#include "server/session/send.h"

enum {
    LINGER_MS = 1000, // for the peer to close first, since closing over unread input sends a reset
    STOPPING_MS = 500,
    LARGEST_SPARE = 64 << 10,
    LARGEST_SCRATCH = 256 << 10,
    WRITTEN_A_TURN = 64 << 10,
    READ_AHEAD = 4 << 10, // while a request waits, so that a reset is noticed
    TRANSPORT_BYTES = 256,
};

void connection_set_deadline(Connection *connection, uint64_t delay, DeadlineFn *expire)
{
    deadline_set(&connection->owner->runtime->deadlines, &connection->deadline, delay, expire);
}

static void cancel_deadline(Connection *connection)
{
    deadline_cancel(&connection->owner->runtime->deadlines, &connection->deadline);
}

static void on_time_up(Deadline *deadline)
{
    connection_close(CONTAINER_OF(deadline, Connection, deadline));
}

static bool lacks_memory(const Connection *connection)
{
    return !memory_budget_permits(&connection->charge, 0, &(Refusal){0});
}

bool connection_is_unwelcome(const Connection *connection)
{
    const Connections *owner = connection->owner;
    const Peer *peer = &connection->session.peer;
    return !peer->exempt && (owner->count - owner->closed > owner->most ||
                             abuse_would_refuse(owner->sessions, peer) || lacks_memory(connection));
}

static void await_handshake(Connection *connection)
{
    connection_set_deadline(
        connection, limits_ms(connection->owner->runtime->limits.handshake_seconds), on_time_up);
}

// The unwelcome may load the page, which tells them why, but not stay.
static bool may_have_more_time(const Connection *connection)
{
    return !connection->stopping &&
           (connection->stage != STAGE_ARRIVING || !connection_is_unwelcome(connection));
}

void connection_await_handshake(Connection *connection)
{
    if (may_have_more_time(connection))
        await_handshake(connection);
}

static void give_last_while(Connection *connection)
{
    connection->stopping = true;
    connection_set_deadline(connection, STOPPING_MS, on_time_up);
}

// One that holds much has output that it does not take, and so cannot be told.
static void evict(Charge *charge)
{
    Connection *connection = CONTAINER_OF(charge, Connection, charge);
    if (connection->stage == STAGE_OPEN)
        session_evict(&connection->session);
    if (connection->stage != STAGE_OPEN || connection->blocked)
        connection_close(connection);
}

static void count_memory(Connection *connection)
{
    size_t bytes = sizeof *connection + TRANSPORT_BYTES + connection->unread.capacity;
    for (const Layer *layer = connection->layers; layer; layer = layer->above)
        bytes += layer->memory;
    if (connection->opener)
        bytes += connection->opener->memory;
    if (connection->blocked)
        bytes += connection->transport->count_queued(connection);
    if (connection->stage == STAGE_OPEN)
        bytes += output_memory(&connection->session.output) + connection->session.codec->memory;
    charge_set(&connection->charge, bytes);
}

void connection_init(Connection *connection, Connections *owner, const Transport *transport)
{
    connection->owner = owner;
    connection->transport = transport;
    owner->count++;
    list_append(&owner->all, &connection->link);
    charge_init(&connection->charge, &owner->runtime->memory.nobody, evict);
    await_handshake(connection);
}

void connection_fini(Connection *connection)
{
    connection->owner->count--;
    connection->owner->closed--;
    list_remove(&connection->owner->all, &connection->link);
    connection_set_opener(connection, NULL);
    for (Layer *layer = connection->layers, *above; layer; layer = above) {
        above = layer->above;
        layer->kind->destroy(layer);
    }
    buffer_fini(&connection->unread);
}

void connection_set_peer(Connection *connection, Peer peer)
{
    peer_close(&connection->session.peer);
    connection->session.peer = peer;
    charge_move(&connection->charge, peer.quota);
}

void connection_close(Connection *connection)
{
    if (connection->stage == STAGE_CLOSED)
        return;
    if (connection->stage == STAGE_OPEN)
        session_fini(&connection->session);
    connection->stage = STAGE_CLOSED;
    connection->owner->closed++;
    fair_queue_remove(&connection->owner->waiting, &connection->waiting);
    charge_fini(&connection->charge);
    peer_close(&connection->session.peer);
    cancel_deadline(connection);
    connection->transport->close(connection);
}

void connection_set_reading(Connection *connection, bool reading)
{
    if (reading == connection->reading || connection->stage == STAGE_CLOSED)
        return;
    connection->reading = reading;
    connection->transport->set_reading(connection, reading);
}

Layer *connection_top_layer(const Connection *connection)
{
    Layer *layer = connection->layers;
    while (layer && layer->above)
        layer = layer->above;
    return layer;
}

void connection_add_layer(Connection *connection, Layer *layer)
{
    layer->connection = connection;
    layer->below = connection_top_layer(connection);
    *(layer->below ? &layer->below->above : &connection->layers) = layer;
    connection->unread_is_raw = true;
}

void connection_set_opener(Connection *connection, Opener *opener)
{
    if (connection->opener)
        connection->opener->destroy(connection->opener);
    connection->opener = opener;
}

static void send_through(Connection *connection, Layer *layer, const char *bytes, size_t length)
{
    if (!length || connection->stage == STAGE_CLOSED)
        return;
    if (layer)
        layer->kind->send(layer, bytes, length);
    else
        connection->transport->write(connection, bytes, length);
}

void connection_send(Connection *connection, const char *bytes, size_t length)
{
    send_through(connection, connection_top_layer(connection), bytes, length);
}

void layer_pass_down(Layer *layer, Buffer *scratch)
{
    send_through(layer->connection, layer->below, scratch->data, scratch->length);
    scratch->length = 0;
    if (scratch->capacity > LARGEST_SCRATCH)
        buffer_fini(scratch);
}

static void watch_for_stall(Connection *connection);

static void on_stall_check(Deadline *deadline)
{
    Connection *connection = CONTAINER_OF(deadline, Connection, deadline);
    if (may_have_more_time(connection) &&
        connection->transport->count_unwritten(connection) < connection->unwritten)
        watch_for_stall(connection);
    else
        connection_close(connection);
}

static void watch_for_stall(Connection *connection)
{
    const Runtime *runtime = connection->owner->runtime;
    if (!may_have_more_time(connection))
        return;
    connection->unwritten = (uint32_t)connection->transport->count_unwritten(connection);
    if (runtime->stopping)
        give_last_while(connection);
    else
        connection_set_deadline(connection, limits_ms(runtime->limits.stall_seconds),
                                on_stall_check);
}

void connection_blocked(Connection *connection)
{
    if (!connection->blocked && connection->stage != STAGE_DETECTING)
        watch_for_stall(connection);
    connection->blocked = true;
}

static void end_output(Connection *connection)
{
    connection_set_deadline(
        connection, connection->owner->runtime->stopping ? STOPPING_MS : LINGER_MS, on_time_up);
    if (connection->transport->finish(connection) && !connection->peer_ended)
        connection_set_reading(connection, true);
    else
        connection_close(connection);
}

void connection_drained(Connection *connection)
{
    if (connection->stage == STAGE_CLOSED || !connection->blocked)
        return;
    connection->blocked = false;
    if (connection->stage == STAGE_LINGERING) {
        end_output(connection);
        return;
    }
    if (connection->stage == STAGE_OPEN && !connection->stopping)
        cancel_deadline(connection);
    else if (connection->stage == STAGE_ARRIVING)
        connection_await_handshake(connection);
    connection_settle(connection);
}

static void finish_layers(Connection *connection)
{
    for (Layer *layer = connection_top_layer(connection);
         layer && connection->stage != STAGE_CLOSED; layer = layer->below)
        layer->kind->finish(layer);
}

static void linger(Connection *connection)
{
    if (connection->stage == STAGE_OPEN)
        session_fini(&connection->session);
    connection->stage = STAGE_LINGERING;
    connection->readable = false;
    buffer_fini(&connection->unread);
    fair_queue_remove(&connection->owner->waiting, &connection->waiting);
    count_memory(connection);
    finish_layers(connection);
    if (connection->stage == STAGE_LINGERING && !connection->blocked)
        end_output(connection);
}

static void flush(Connection *connection)
{
    Session *session = &connection->session;
    Connections *owner = connection->owner;
    Buffer *output = &session->output.bytes;
    Span sendable = connection->blocked ? (Span){0} : output_sendable(&session->output);
    if (sendable.count > CONNECTION_WRITTEN_OUT_OF_TURN && owner->serving != connection)
        return;
    if (sendable.count) {
        size_t length = MIN(sendable.count, WRITTEN_A_TURN);
        connection_send(connection, sendable.items, length);
        if (connection->stage != STAGE_OPEN)
            return;
        output_sent(session, length);
    }
    if (output->length || !output->data)
        return;
    if (owner->spare_count < CONNECTIONS_SPARE_OUTPUTS && output->capacity <= LARGEST_SPARE) {
        owner->spare_outputs[owner->spare_count++] = *output;
        *output = (Buffer){0};
    } else {
        job_discard(owner->runtime, output);
    }
}

bool connection_accepts_input(const Connection *connection)
{
    if (connection->stage == STAGE_OPEN)
        return session_accepts_input(&connection->session);
    return connection->stage == STAGE_ARRIVING && !connection->paused && !connection->blocked &&
           !connection->finishing;
}

bool connection_wants_input(const Connection *connection)
{
    if (connection->peer_ended || connection->paused)
        return false;
    if (connection->stage == STAGE_DETECTING || connection->stage == STAGE_LINGERING)
        return true;
    // A layer answers some input by itself, as a WebSocket does a ping.
    if (connection->blocked &&
        connection->transport->count_queued((Connection *)connection) >= SESSION_OUTPUT_PAUSE)
        return false;
    return !connection->unread.length ||
           (connection->unread.length < READ_AHEAD && !connection->unread_is_raw);
}

static bool has_work(const Connection *connection)
{
    return connection->readable ||
           ((connection->unread.length || connection->peer_ended) &&
            connection_accepts_input(connection)) ||
           (connection->stage == STAGE_OPEN && !connection->blocked &&
            output_sendable(&connection->session.output).count);
}

int connection_rank(const Connection *connection)
{
    Quota *quota = connection->session.peer.quota;
    return quota ? quota_rank(quota, QUOTA_LOOP) : 1;
}

void connection_settle(Connection *connection)
{
    Session *session = &connection->session;
    if (connection->stage == STAGE_OPEN)
        flush(connection);
    if (connection->stage >= STAGE_LINGERING)
        return;
    bool is_over = connection->finishing;
    if (connection->stage == STAGE_OPEN && session->closing) {
        session_leave(session);
        is_over = output_is_empty(&session->output);
    }
    if (is_over && !connection->blocked) {
        linger(connection);
        return;
    }
    count_memory(connection);
    if (!connection->waiting.queued && has_work(connection))
        fair_queue_add(&connection->owner->waiting, &connection->waiting,
                       connection_rank(connection));
    // It stops reading only when more comes than it wants, which spares two system calls.
    if (!connection->reading && !connection->readable && connection_wants_input(connection))
        connection_set_reading(connection, true);
}

static Session *open_session(Connection *connection, Audience audience)
{
    Session *session = &connection->session;
    connection->stage = STAGE_OPEN;
    if (connection->blocked)
        watch_for_stall(connection);
    else
        cancel_deadline(connection);
    Sessions *sessions = connection->owner->sessions;
    session_init(session, sessions, session->peer, codec_create(audience),
                 player_create_guest(sessions->players));
    return session;
}

void connection_welcome(Connection *connection, Audience audience)
{
    Session *session = open_session(connection, audience);
    if (abuse_admit(session))
        session_greet(session);
    session_wake(session);
}

bool connection_must_close_silently(const Connection *connection)
{
    Connections *owner = connection->owner;
    Rate rate = {.burst = 16, .pace_ms = limits_ms(owner->runtime->limits.handshake_seconds) / 16};
    return connection_is_unwelcome(connection) &&
           !rate_limit_take(&owner->unwelcome, rate, owner->runtime->deadlines.now, &(Refusal){0});
}

// Without lingering, which would let the unwelcome hold descriptors.
void connection_turn_away(Connection *connection, Audience audience)
{
    Dismissal dismissal = {.limit = lacks_memory(connection) ? "memory" : "connections"};
    Session *session =
        open_session(connection, audience == AUDIENCE_JSON ? audience : AUDIENCE_SCRIPT);
    if (abuse_admit(session))
        session_dismiss_with(session, &push_full, &dismissal);
    flush(connection);
    finish_layers(connection);
    char unwanted[READ_AHEAD]; // unread input would make the close a reset
    if (connection->stage == STAGE_OPEN)
        connection->transport->read_now(connection, unwanted, sizeof unwanted);
    connection_close(connection);
}

void connection_stop(Connection *connection)
{
    if (connection->stage < STAGE_OPEN)
        connection_close(connection);
    else if (connection->stage != STAGE_CLOSED && deadline_is_set(&connection->deadline))
        give_last_while(connection);
}
