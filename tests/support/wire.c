#include "tests/support/wire.h"

#include <sys/param.h>

#include "server/net/connection/scheduler.h"

static Wire *wire_of(Connection *connection)
{
    return CONTAINER_OF(connection, Wire, connection);
}

static void write_bytes(Connection *connection, const char *bytes, size_t length)
{
    Wire *wire = wire_of(connection);
    REQUIRE(!wire->finished && !wire->closed);
    buffer_append(&wire->received, bytes, length);
    if (wire->deaf) {
        wire->queued += length;
        connection_blocked(connection);
    }
}

static void set_reading(Connection *connection, bool reading)
{
    (void)connection, (void)reading; // each pass looks at the connection's own flag
}

static ssize_t read_now(Connection *connection, char *bytes, size_t room)
{
    Wire *wire = wire_of(connection);
    size_t length = MIN(room, wire->unsent.length);
    if (!length)
        return wire->ended ? 0 : -1;
    memcpy(bytes, wire->unsent.data, length);
    buffer_splice(&wire->unsent, 0, length, NULL, 0);
    return (ssize_t)length;
}

static size_t count_queued(Connection *connection)
{
    return wire_of(connection)->queued;
}

static bool finish(Connection *connection)
{
    return wire_of(connection)->finished = true;
}

static void close_wire(Connection *connection)
{
    wire_of(connection)->closed = true;
}

static void settle_woken(Session *session)
{
    connection_settle(CONTAINER_OF(session, Connection, session));
}

static void wires_fini(void *wires)
{
    scheduler_fini(&((Wires *)wires)->connections);
}

Wires *wires_create(Sim *sim)
{
    Wires *wires = test_keep(memory_zeroed(sizeof *wires));
    wires->sim = sim;
    wires->connections.sessions = &sim->app.sessions;
    wires->connections.runtime = &sim->app.runtime;
    wires->connections.most = (size_t)sim->app.runtime.limits.connections;
    wires->acceptor = (Acceptor){&wires->connections, &wires->ports};
    sim->serve = settle_woken;
    test_defer(wires_fini, wires);
    return wires;
}

static bool has_input(const Wire *wire)
{
    return !wire->closed && wire->connection.reading && (wire->unsent.length || wire->ended);
}

bool wires_pass(Wires *wires)
{
    LIST_EACH (&wires->connections.all, Wire, connection.link, wire)
        if (has_input(wire))
            scheduler_note_input(&wire->connection);
    scheduler_serve(&wires->connections);
    sim_settle(wires->sim);
    bool busy = wires->connections.waiting.count;
    LIST_EACH (&wires->connections.all, Wire, connection.link, wire)
        busy |= has_input(wire);
    return busy;
}

void wires_settle(Wires *wires)
{
    while (wires_pass(wires))
        continue;
}

static void wire_fini(void *argument)
{
    Wire *wire = argument;
    connection_close(&wire->connection);
    connection_fini(&wire->connection);
    buffer_fini(&wire->unsent);
    buffer_fini(&wire->received);
}

Wire *wire_open(Wires *wires, Port port, const char *address)
{
    static const Transport transport = {write_bytes,  set_reading, read_now,  count_queued,
                                        count_queued, finish,      close_wire};
    Wire *wire = test_keep(memory_zeroed(sizeof *wire));
    Address parsed;
    REQUIRE(address_parse(address, &parsed, &(int){0}));
    wire->wires = wires;
    connection_init(&wire->connection, &wires->connections, &transport);
    test_defer(wire_fini, wire);
    accept_connection(&wires->acceptor, &wire->connection, port, &parsed);
    return wire;
}

void wire_send(Wire *wire, const void *bytes, size_t length)
{
    buffer_append(&wire->unsent, bytes, length);
}

void wire_listen(Wire *wire)
{
    wire->deaf = false;
    wire->queued = 0;
    connection_drained(&wire->connection);
}
