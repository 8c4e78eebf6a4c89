#include "server/net/connection.h"

#include "server/core/guard.h"

enum {
    LINGER_MS = 1000, // for the peer to close first, since closing over unread input sends a reset
    STOPPING_MS = 500,
    BACKLOG_SHARE_NS = 500000,
    LARGEST_SPARE = 64 << 10,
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

void connection_await_handshake(Connection *connection)
{
    set_deadline(connection, limits_ms(connection->owner->arcade->limits.handshake_seconds),
                 on_time_up);
}

void connection_init(Connection *connection, Connections *owner, const Transport *transport)
{
    connection->owner = owner;
    connection->transport = transport;
    connections_note_time(owner);
    owner->count++;
    list_append(&owner->prompt, &connection->link);
    connection_await_handshake(connection);
}

void connection_fini(Connection *connection)
{
    connection->owner->count--;
    connection->owner->closed--;
    list_remove(&connection->owner->prompt, &connection->link);
    buffer_fini(&connection->unread);
}

static void set_backlogged(Connection *connection, bool backlogged)
{
    Connections *owner = connection->owner;
    if (backlogged == connection->backlogged)
        return;
    list_remove(backlogged ? &owner->prompt : &owner->backlogged, &connection->link);
    list_append(backlogged ? &owner->backlogged : &owner->prompt, &connection->link);
    connection->backlogged = backlogged;
}

void connection_close(Connection *connection)
{
    if (connection->stage == STAGE_CLOSED)
        return;
    if (connection->stage == STAGE_OPEN)
        session_fini(&connection->session);
    connection->stage = STAGE_CLOSED;
    connection->owner->closed++;
    set_backlogged(connection, false);
    guard_depart(connection->owner->arcade, &connection->session.peer);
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

static void watch_for_stall(Connection *connection);

static void on_stall_check(Deadline *deadline)
{
    Connection *connection = CONTAINER_OF(deadline, Connection, deadline);
    if (connection->transport->count_unwritten(connection) < connection->unwritten)
        watch_for_stall(connection);
    else
        connection_close(connection);
}

static void watch_for_stall(Connection *connection)
{
    const Arcade *arcade = connection->owner->arcade;
    connection->unwritten = (uint32_t)connection->transport->count_unwritten(connection);
    if (arcade->stopping)
        set_deadline(connection, STOPPING_MS, on_time_up);
    else
        set_deadline(connection, limits_ms(arcade->limits.stall_seconds), on_stall_check);
}

void connection_blocked(Connection *connection)
{
    if (connection->stage != STAGE_OPEN)
        return;
    connection->blocked = true;
    watch_for_stall(connection);
}

void connection_drained(Connection *connection)
{
    if (connection->stage != STAGE_OPEN || !connection->blocked)
        return;
    connection->blocked = false;
    cancel_deadline(connection);
    session_wake(&connection->session);
}

static void flush(Connection *connection)
{
    Session *session = &connection->session;
    Connections *owner = connection->owner;
    Buffer *output = &session->output;
    size_t length = connection->blocked ? 0 : session_sendable(session);
    if (length) {
        length = connection->transport->write(connection, output->data, length);
        if (connection->stage != STAGE_OPEN)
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
    connection->stage = STAGE_LINGERING;
    set_backlogged(connection, false);
    set_deadline(connection, connection->owner->arcade->stopping ? STOPPING_MS : LINGER_MS,
                 on_time_up);
    if (connection->transport->finish(connection) && !connection->peer_ended)
        connection_set_reading(connection, true);
    else
        connection_close(connection);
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
    if (connection->stage != STAGE_OPEN)
        return;
    if (session->closing) {
        session_leave(session);
        if (!session->output.length && !connection->blocked) {
            linger(connection);
            return;
        }
    }
    bool has_backlog = connection->unread.length || connection->peer_ended;
    set_backlogged(connection, has_backlog && session_accepts_input(session));
    connection_set_reading(connection, !has_backlog);
}

static void take_turn(Connection *connection)
{
    Session *session = &connection->session;
    Buffer *unread = &connection->unread;
    if (unread->length) {
        buffer_splice(unread, 0, feed(connection, unread->data, unread->length), NULL, 0);
        if (!unread->length)
            buffer_fini(unread);
    } else if (connection->peer_ended && session_accepts_input(session)) {
        session_end_input(session);
    }
    settle(connection);
}

static Session *open_session(Connection *connection, Audience audience)
{
    Session *session = &connection->session;
    cancel_deadline(connection);
    connection->stage = STAGE_OPEN;
    session_init(session, connection->owner->arcade, audience, session->peer);
    return session;
}

static void welcome(Connection *connection, Audience audience)
{
    Session *session = open_session(connection, audience);
    if (guard_admits(session))
        session_greet(session);
    take_turn(connection);
}

static void detect(Connection *connection)
{
    const Buffer *unread = &connection->unread;
    Audience audience = audience_detect(unread->data, unread->length);
    if (audience == AUDIENCE_UNKNOWN && connection->peer_ended)
        audience = unread->length ? AUDIENCE_SCRIPT : AUDIENCE_PERSON;
    if (audience != AUDIENCE_UNKNOWN)
        welcome(connection, audience);
}

void connection_receive(Connection *connection, const char *bytes, size_t length)
{
    Buffer *unread = &connection->unread;
    if (connection->stage == STAGE_DETECTING) {
        buffer_append(unread, bytes, length);
        detect(connection);
    } else if (connection->stage == STAGE_OPEN) {
        // libuv would go on reading a full buffer: its last byte waits for the next turn.
        size_t offered = MIN(length, sizeof connection->owner->input - 1);
        size_t taken = unread->length ? 0 : feed(connection, bytes, offered);
        buffer_append(unread, bytes + taken, length - taken);
        session_wake(&connection->session);
        if (unread->length) {
            set_backlogged(connection, session_accepts_input(&connection->session));
            connection_set_reading(connection, false);
        }
    }
}

void connection_receive_end(Connection *connection)
{
    connection->peer_ended = true;
    if (connection->stage == STAGE_DETECTING)
        detect(connection);
    else if (connection->stage == STAGE_OPEN)
        settle(connection);
    else
        connection_close(connection);
}

static void on_silence(Deadline *deadline)
{
    Connection *connection = CONTAINER_OF(deadline, Connection, deadline);
    connection->transport->read_now(connection); // the loop may have stalled while the client spoke
    if (connection->stage == STAGE_DETECTING)
        welcome(connection, AUDIENCE_PERSON);
}

static bool is_unwelcome(const Connection *connection)
{
    const Connections *owner = connection->owner;
    const Peer *peer = &connection->session.peer;
    return !peer->is_operator &&
           (owner->count - owner->closed > owner->most || guard_objects(owner->arcade, peer));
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
    Session *session =
        open_session(connection, audience == AUDIENCE_JSON ? audience : AUDIENCE_SCRIPT);
    if (guard_admits(session))
        session_dismiss_with(session, &push_full, &(Parting){.limit = "connections"});
    flush(connection);
    if (connection->stage == STAGE_OPEN && connection->transport->read_now)
        connection->transport->read_now(connection); // unread input would make the close a reset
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
        connection_set_reading(connection, true);
    }
}

static void serve_woken(Session *session)
{
    Connection *connection = CONTAINER_OF(session, Connection, session);
    (connection->backlogged ? settle : take_turn)(connection);
}

// However many flood us, the others wait for only one share.
bool connections_serve(Connections *connections)
{
    arcade_serve_woken(connections->arcade, serve_woken);
    List *queue = &connections->backlogged;
    for (uint64_t end = queue->count ? uv_hrtime() + BACKLOG_SHARE_NS : 0;
         queue->count && uv_hrtime() < end;) {
        Connection *connection = LIST_ITEM(queue->first, Connection, link);
        set_backlogged(connection, false);
        take_turn(connection);
    }
    return queue->count || arcade_has_woken(connections->arcade);
}

void connections_stop(Connections *connections)
{
    LIST_EACH (&connections->backlogged, Connection, link, connection)
        set_backlogged(connection, false);
    LIST_EACH (&connections->prompt, Connection, link, connection) {
        if (connection->stage < STAGE_OPEN)
            connection_close(connection);
        else if (connection->stage != STAGE_CLOSED && deadline_is_set(&connection->deadline))
            set_deadline(connection, STOPPING_MS, on_time_up);
    }
}

void connections_fini(Connections *connections)
{
    buffer_fini(&connections->whole);
    while (connections->spare_count)
        buffer_fini(&connections->spare_outputs[--connections->spare_count]);
}
