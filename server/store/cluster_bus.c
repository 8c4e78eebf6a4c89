#include "server/store/cluster_bus.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "server/store/internal.h"

// A message is a row of `mail`. NOTIFY only wakes its receiver, so a message can have any size, and
// a missed notice loses nothing. A node is given up when it has missed so many of our own
// heartbeats, which are not counted while the database is away.
enum { BEAT_MS = 400, FATAL_SILENCE = 8, RETRY_MS = 150 };

#define WITHOUT_SYNC "SELECT set_config('synchronous_commit', 'off', true)"

typedef struct {
    int64_t id, beat, last_read, last_deleted;
    int silence;
} KnownNode;

typedef struct {
    ClusterBus interface;
    Sql *sql;
    int64_t id, term, last_sent, next_beat;
    int interruptions;
    Buffer known; // KnownNode
} SqlBus;

static KnownNode *known_node(SqlBus *bus, int64_t id)
{
    BUFFER_EACH (&bus->known, KnownNode, known)
        if (known->id == id)
            return known;
    return memcpy(BUFFER_PUSH(&bus->known, KnownNode), &(KnownNode){.id = id}, sizeof(KnownNode));
}

// A message that is sent again has its number again, so its receiver passes over it. An empty one
// says that the nodes have changed.
static void send_message(SqlBus *bus, int64_t number, int64_t receiver, const char *body)
{
    SQL_RUN(bus->sql,
            "WITH sent AS (INSERT INTO mail (receiver, sender, number, body)"
            "  SELECT id, $1, $2, $3 FROM nodes WHERE id <> $1 AND $4 IN (id, -1)"
            "  AND EXISTS (SELECT 1 FROM nodes WHERE id = $1) ON CONFLICT DO NOTHING RETURNING "
            "receiver)"
            " SELECT pg_notify('oraksil_' || receiver, '') FROM sent",
            SQL_INT(bus->id), SQL_INT(number), SQL_TEXT(body), SQL_INT(receiver));
}

static bool join(SqlBus *bus)
{
    Sql *sql = bus->sql;
    bus->term++;
    sql_begin(sql);
    SQL_RUN(sql,
            "INSERT INTO nodes (id, term, slot, beat) SELECT $1, $2, free, 0"
            " FROM generate_series(0, $3) free WHERE free NOT IN (SELECT slot FROM nodes)"
            " ORDER BY free LIMIT 1",
            SQL_INT(bus->id), SQL_INT(bus->term), SQL_INT(BUS_MOST_NODES - 1));
    if (!sql_changed(sql))
        sql_fail(sql, "it has %d nodes already", BUS_MOST_NODES);
    send_message(bus, 0, NODE_ALL, "");
    return sql_end(sql);
}

static void remove_node(Sql *sql, int64_t id, int64_t last_beat)
{
    SQL_RUN(sql,
            "WITH gone AS (DELETE FROM nodes WHERE id = $1 AND beat <= $2 RETURNING id)"
            " DELETE FROM mail WHERE receiver IN (SELECT id FROM gone)",
            SQL_INT(id), SQL_INT(last_beat));
}

static bool read_nodes(SqlBus *bus, BusRound *round, bool counts_silence)
{
    Sql *sql = bus->sql;
    Buffer nodes = {0};
    sql_run(sql, "SELECT id, term, slot, beat FROM nodes ORDER BY id", NULL, 0);
    while (sql_next_row(sql)) {
        *BUFFER_PUSH(&nodes, Node) =
            (Node){sql_int(sql, 0), sql_int(sql, 1), (int32_t)sql_int(sql, 2)};
        KnownNode *known = known_node(bus, sql_int(sql, 0));
        known->silence = known->beat == sql_int(sql, 3) ? known->silence + counts_silence : 0;
        known->beat = sql_int(sql, 3);
    }
    BUFFER_EACH (&nodes, Node, node) {
        if (known_node(bus, node->id)->silence < FATAL_SILENCE)
            continue;
        sql_run(sql, SQL_END_FROZEN_TRANSACTIONS, NULL, 0);
        remove_node(sql, node->id, known_node(bus, node->id)->beat);
    }
    bool read = sql_end(sql);
    buffer_fini(read ? &round->nodes : &nodes);
    if (read)
        round->nodes = nodes;
    return read;
}

static bool beat(SqlBus *bus, BusRound *round)
{
    Sql *sql = bus->sql;
    bus->next_beat = sql_now_ms() + BEAT_MS;
    sql_run(sql, WITHOUT_SYNC, NULL, 0);
    SQL_RUN(sql, "UPDATE nodes SET beat = beat + 1 WHERE id = $1", SQL_INT(bus->id));
    bool lives = sql_changed(sql);
    return sql_end(sql) && (lives || join(bus)) && read_nodes(bus, round, true);
}

static bool send_all(SqlBus *bus, BusRound *round)
{
    int64_t number = bus->last_sent;
    BUFFER_EACH (&round->outgoing, BusMessage, message)
        send_message(bus, ++number, message->node, message->body);
    if (round->leaving) {
        send_message(bus, 0, NODE_ALL, "");
        remove_node(bus->sql, bus->id, INT64_MAX);
    }
    if (!sql_end(bus->sql))
        return false;
    bus->last_sent = number;
    BUFFER_EACH (&round->outgoing, BusMessage, message)
        free(message->body);
    round->outgoing.length = 0;
    return true;
}

static bool receive_all(SqlBus *bus, BusRound *round)
{
    Sql *sql = bus->sql;
    sql_run(sql, WITHOUT_SYNC, NULL, 0);
    BUFFER_EACH (&bus->known, KnownNode, known) {
        if (known->last_deleted != known->last_read)
            SQL_RUN(sql, "DELETE FROM mail WHERE receiver = $1 AND sender = $2 AND number <= $3",
                    SQL_INT(bus->id), SQL_INT(known->id), SQL_INT(known->last_read));
        known->last_deleted = known->last_read;
    }
    SQL_RUN(sql,
            "SELECT sender, number, body FROM mail WHERE receiver = $1 ORDER BY sender, number",
            SQL_INT(bus->id));
    bool nodes_changed = false;
    while (sql_next_row(sql)) {
        KnownNode *sender = known_node(bus, sql_int(sql, 0));
        nodes_changed |= sql_int(sql, 1) == 0;
        if (sql_int(sql, 1) > sender->last_read)
            *BUFFER_PUSH(&round->incoming, BusMessage) =
                (BusMessage){sender->id, memory_string(sql_text(sql, 2))};
        else
            sender->last_deleted = -1;
        sender->last_read = MAX(sender->last_read, sql_int(sql, 1));
    }
    return sql_end(sql) && (!nodes_changed || read_nodes(bus, round, false));
}

static void exchange(ClusterBus *interface, BusRound *round)
{
    SqlBus *bus = (SqlBus *)interface;
    if (round->error && !round->leaving)
        poll(NULL, 0, RETRY_MS);
    bool due = round->error || sql_now_ms() >= bus->next_beat;
    // After a beat the caller must learn at once whether this node had been given up.
    bool sound = (!due || beat(bus, round)) && send_all(bus, round);
    if (sound && !round->leaving) {
        int wait = (int)MAX(bus->next_beat - sql_now_ms(), 0);
        bool notified = due || sql_await_notice(bus->sql, bus->interruptions, wait);
        eventfd_read(due ? -1 : bus->interruptions, &(eventfd_t){0});
        sound = !notified || receive_all(bus, round);
    }
    round->error = sound ? NULL : sql_error(bus->sql);
    if (round->error)
        BUFFER_EACH (&bus->known, KnownNode, known)
            known->silence = 0;
}

static void interrupt(ClusterBus *interface)
{
    eventfd_write(((SqlBus *)interface)->interruptions, 1);
}

static void close_bus(ClusterBus *interface)
{
    SqlBus *bus = (SqlBus *)interface;
    sql_close(bus->sql);
    close(bus->interruptions);
    buffer_fini(&bus->known);
    free(bus);
}

ClusterBus *cluster_bus_open(const Store *store, BusRound *round, Buffer *error)
{
    Sql *sql = sql_is_shared(store->sql) ? sql_open(store->location, error) : NULL;
    if (!sql)
        return NULL;
    SqlBus *bus = memory_zeroed(sizeof *bus);
    *bus = (SqlBus){{exchange, interrupt, close_bus},
                    .sql = sql,
                    .id = store->epoch,
                    .interruptions = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    char channel[32];
    snprintf(channel, sizeof channel, "oraksil_%lld", (long long)bus->id);
    sql_listen(sql, channel);
    if (join(bus) && read_nodes(bus, round, false))
        return &bus->interface;
    buffer_append_string(error, sql_error(sql));
    close_bus(&bus->interface);
    return NULL;
}
