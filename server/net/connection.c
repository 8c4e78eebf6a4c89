#include "server/net/connection.h"

#include <sys/param.h>

#include "server/core/guard.h"
#include "server/core/output.h"

enum {
    LINGER_MS = 1000, // for the peer to close first, since closing over unread input sends a reset
    STOPPING_MS = 500,
    LARGEST_SPARE = 64 << 10,
    LARGEST_SCRATCH = 256 << 10,
    WRITTEN_A_TURN = 64 << 10,
    WRITTEN_OUT_OF_TURN = 16 << 10,
    READ_AHEAD = 4 << 10, // while a request waits, so that a reset is noticed
    WRITE_NS = 4000,      // of a short reply, which comes after the turn's clock has stopped
    TRANSPORT_BYTES = 256,
};

static void set_deadline(Connection *connection, uint64_t delay, DeadlineFn *expire)
{
    deadline_set(&connection->owner->arcade->deadlines, &connection->deadline, delay, expire);
}

static void cancel_deadline(Connection *connection)
{
    deadline_cancel(&connection->owner->arcade->deadlines, &connection->deadline);
}

static void on_time_up(Deadline *deadline)
{
    connection_close(CONTAINER_OF(deadline, Connection, deadline));
}

static bool lacks_memory(const Connection *connection)
{
    return !memory_budget_permits(&connection->charge, 0, &(Refusal){0});
}

static bool is_unwelcome(const Connection *connection)
{
    const Connections *owner = connection->owner;
    const Peer *peer = &connection->session.peer;
    return !peer->is_operator && (owner->count - owner->closed > owner->most ||
                                  guard_objects(owner->arcade, peer) || lacks_memory(connection));
}

static void await_handshake(Connection *connection)
{
    set_deadline(connection, limits_ms(connection->owner->arcade->limits.handshake_seconds),
                 on_time_up);
}

// The unwelcome may load the page, which tells them why, but not stay.
static bool may_have_more_time(const Connection *connection)
{
    return !connection->stopping &&
           (connection->stage != STAGE_ARRIVING || !is_unwelcome(connection));
}

void connection_await_handshake(Connection *connection)
{
    if (may_have_more_time(connection))
        await_handshake(connection);
}

static void give_last_while(Connection *connection)
{
    connection->stopping = true;
    set_deadline(connection, STOPPING_MS, on_time_up);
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
        bytes += output_memory(&connection->session) + connection->session.framer.line.capacity;
    charge_set(&connection->charge, bytes);
}

void connection_init(Connection *connection, Connections *owner, const Transport *transport)
{
    connection->owner = owner;
    connection->transport = transport;
    owner->count++;
    list_append(&owner->all, &connection->link);
    charge_init(&connection->charge, &owner->arcade->memory.nobody, evict);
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
    guard_depart(&connection->session.peer);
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
    guard_depart(&connection->session.peer);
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

static Layer *top_layer(const Connection *connection)
{
    Layer *layer = connection->layers;
    while (layer && layer->above)
        layer = layer->above;
    return layer;
}

void connection_add_layer(Connection *connection, Layer *layer)
{
    layer->connection = connection;
    layer->below = top_layer(connection);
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
    send_through(connection, top_layer(connection), bytes, length);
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
    const Arcade *arcade = connection->owner->arcade;
    if (!may_have_more_time(connection))
        return;
    connection->unwritten = (uint32_t)connection->transport->count_unwritten(connection);
    if (arcade->stopping)
        give_last_while(connection);
    else
        set_deadline(connection, limits_ms(arcade->limits.stall_seconds), on_stall_check);
}

void connection_blocked(Connection *connection)
{
    if (!connection->blocked && connection->stage != STAGE_DETECTING)
        watch_for_stall(connection);
    connection->blocked = true;
}

static void end_output(Connection *connection)
{
    set_deadline(connection, connection->owner->arcade->stopping ? STOPPING_MS : LINGER_MS,
                 on_time_up);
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
    for (Layer *layer = top_layer(connection); layer && connection->stage != STAGE_CLOSED;
         layer = layer->below)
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
    Buffer *output = &session->output;
    Span sendable = connection->blocked ? (Span){0} : output_sendable(session);
    if (sendable.count > WRITTEN_OUT_OF_TURN && owner->serving != connection)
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
        job_discard(owner->arcade, output);
    }
}

static bool accepts_input(const Connection *connection)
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
           ((connection->unread.length || connection->peer_ended) && accepts_input(connection)) ||
           (connection->stage == STAGE_OPEN && !connection->blocked &&
            output_sendable(&connection->session).count);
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
        is_over = output_is_empty(session);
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
    session_init(session, connection->owner->arcade, audience, session->peer);
    return session;
}

static void welcome(Connection *connection, Audience audience)
{
    Session *session = open_session(connection, audience);
    if (guard_admits(session))
        session_greet(session);
    session_wake(session);
}

static void detect(Connection *connection)
{
    const Buffer *unread = &connection->unread;
    Audience audience = audience_detect(unread->data, unread->length);
    if (audience == AUDIENCE_UNKNOWN && connection->peer_ended)
        audience = unread->length ? AUDIENCE_SCRIPT : AUDIENCE_PERSON;
    if (audience == AUDIENCE_UNKNOWN && unread->length > FRAMER_LONGEST_LINE)
        audience = AUDIENCE_PERSON;
    if (audience != AUDIENCE_UNKNOWN)
        welcome(connection, audience);
}

// Returns how many bytes were taken.
static size_t consume(Connection *connection, const char *bytes, size_t length)
{
    Connections *owner = connection->owner;
    if (owner->serving != connection || !accepts_input(connection))
        return 0;
    if (connection->stage == STAGE_ARRIVING)
        return connection->opener
                   ? connection->opener->read(connection->opener, connection, bytes, length)
                   : 0;
    if (!connection->session.output.data && owner->spare_count)
        connection->session.output = owner->spare_outputs[--owner->spare_count];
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
        receive_through(connection, top_layer(connection), raw.data, raw.length);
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
        session_end_input(&connection->session);
}

static void begin_turn(Connection *connection)
{
    connection->owner->serving = connection;
    connection->owner->turn_began_ns = arcade_nanoseconds(connection->owner->arcade);
}

// Short replies are written together with those of others, which costs the kernel less.
static void end_turn(Connection *connection)
{
    Connections *owner = connection->owner;
    if (connection->stage == STAGE_OPEN &&
        output_sendable(&connection->session).count <= WRITTEN_OUT_OF_TURN)
        session_wake(&connection->session);
    else
        connection_settle(connection);
    uint64_t took = arcade_nanoseconds(owner->arcade) - owner->turn_began_ns + WRITE_NS;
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
    if (connection->unread.length && accepts_input(connection))
        consume_unread(connection);
    else if (reads)
        read_now(connection);
    else if (connection->peer_ended && accepts_input(connection))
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
        welcome(connection, AUDIENCE_PERSON);
}

bool connection_is_beyond_telling(const Connection *connection)
{
    Connections *owner = connection->owner;
    Rate rate = {.burst = 16, .pace_ms = limits_ms(owner->arcade->limits.handshake_seconds) / 16};
    return is_unwelcome(connection) &&
           !allowance_take(&owner->unwelcome, rate, owner->arcade->deadlines.now, &(Refusal){0});
}

// Without lingering, which would let the unwelcome hold descriptors.
static void turn_away(Connection *connection, Audience audience)
{
    Parting parting = {.limit = lacks_memory(connection) ? "memory" : "connections"};
    Session *session =
        open_session(connection, audience == AUDIENCE_JSON ? audience : AUDIENCE_SCRIPT);
    if (guard_admits(session))
        session_dismiss_with(session, &push_full, &parting);
    flush(connection);
    finish_layers(connection);
    char unwanted[READ_AHEAD]; // unread input would make the close a reset
    if (connection->stage == STAGE_OPEN)
        connection->transport->read_now(connection, unwanted, sizeof unwanted);
    connection_close(connection);
}

void connection_begin(Connection *connection, Audience audience)
{
    if (is_unwelcome(connection)) {
        turn_away(connection, audience);
    } else if (audience != AUDIENCE_UNKNOWN) {
        welcome(connection, audience);
    } else {
        connection->stage = STAGE_DETECTING;
        set_deadline(connection, AUDIENCE_WAIT_MS, on_silence);
    }
}

void connection_stop(Connection *connection)
{
    if (connection->stage < STAGE_OPEN)
        connection_close(connection);
    else if (connection->stage != STAGE_CLOSED && deadline_is_set(&connection->deadline))
        give_last_while(connection);
}
