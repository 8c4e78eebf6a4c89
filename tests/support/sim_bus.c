#include "tests/support/sim_bus.h"

#include "server/store/internal.h"

typedef struct SimBus {
    ClusterBus interface;
    Sim *sim;
    Node node;
    Buffer mail; // BusMessage
    bool lives, cut, changed, was_busy;
} SimBus;

static void drop_mail(SimBus *bus)
{
    BUFFER_EACH (&bus->mail, BusMessage, message)
        free(message->body);
    buffer_fini(&bus->mail);
}

// The store's leases go by its table of nodes.
static void set_lives(SimBus *bus, bool lives)
{
    Sql *sql = bus->sim->app.runtime.store->sql;
    bus->lives = lives;
    bus->node.term += lives;
    drop_mail(bus);
    SQL_RUN(sql,
            lives ? "INSERT INTO nodes VALUES ($1, 0, 0, 0)" : "DELETE FROM nodes WHERE id = $1",
            SQL_INT(bus->node.id));
    REQUIRE(sql_end(sql));
    for (Sim *each = bus->sim->first; each; each = each->next)
        if (each->bus)
            each->bus->changed = true;
}

static void list_nodes(const SimBus *bus, BusRound *round)
{
    round->nodes.length = 0;
    for (const Sim *each = bus->sim->first; each; each = each->next)
        if (each->bus && each->bus->lives)
            *BUFFER_PUSH(&round->nodes, Node) = each->bus->node;
}

static void send_message(const SimBus *sender, const BusMessage *message)
{
    for (const Sim *each = sender->sim->first; each; each = each->next) {
        SimBus *bus = each->bus;
        if (bus && bus != sender && bus->lives &&
            (message->node == NODE_ALL || message->node == bus->node.id))
            *BUFFER_PUSH(&bus->mail, BusMessage) =
                (BusMessage){sender->node.id, memory_string(message->body)};
    }
    free(message->body);
}

static void exchange(ClusterBus *interface, BusRound *round)
{
    SimBus *bus = (SimBus *)interface;
    bus->was_busy = bus->changed || (!bus->cut && (round->outgoing.length || bus->mail.length));
    bus->changed = false;
    round->error = bus->cut ? "cut off" : NULL;
    if (bus->sim->dead) {
        BUFFER_EACH (&round->outgoing, BusMessage, message)
            free(message->body);
        round->outgoing.length = 0;
    }
    if (bus->cut || bus->sim->dead)
        return;
    if (!bus->lives)
        set_lives(bus, true);
    BUFFER_EACH (&round->outgoing, BusMessage, message)
        send_message(bus, message);
    round->outgoing.length = 0;
    if (round->leaving)
        set_lives(bus, false);
    BUFFER_EACH (&bus->mail, BusMessage, message)
        *BUFFER_PUSH(&round->incoming, BusMessage) = *message;
    bus->mail.length = 0;
    list_nodes(bus, round);
}

static void interrupt(ClusterBus *interface)
{
    (void)interface; // an exchange never waits here
}

static void close_bus(ClusterBus *interface)
{
    SimBus *bus = (SimBus *)interface;
    bus->sim->bus = NULL;
    drop_mail(bus);
    free(bus);
}

ClusterBus *sim_bus_open(Sim *sim, BusRound *round)
{
    SimBus *bus = sim->bus = memory_zeroed(sizeof *bus);
    *bus = (SimBus){{exchange, interrupt, close_bus}, sim, {store_epoch(sim->app.runtime.store)}};
    for (const Sim *each = sim->first; each != sim; each = each->next)
        bus->node.slot++;
    set_lives(bus, true);
    list_nodes(bus, round);
    return &bus->interface;
}

bool sim_bus_was_busy(const Sim *sim)
{
    return sim->bus->was_busy;
}

void sim_bus_cut(Sim *sim, bool cut)
{
    sim->bus->cut = cut;
    sim->bus->changed = true;
}

void sim_bus_give_up(Sim *sim)
{
    if (sim->bus->lives)
        set_lives(sim->bus, false);
}
