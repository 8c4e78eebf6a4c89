#include "server/cluster/cluster.h"

#include "common/log.h"
#include "protocol/message_pack.h"
#include "server/match/record.h"
#include "server/session/throttle.h"

// A round must end well within a heartbeat, and no client may fill the rounds of the others.
enum { ROUND_MESSAGES = 256, ROUND_BYTES = 1 << 20, MESSAGE_THROTTLE_MS = 1, DELIVERY_NS = 250000 };

// A match travels as its record, after a form feed. The bus's thread writes and reads that.
typedef struct {
    BusMessage message;
    Match *match;
} Outgoing;

typedef struct {
    int64_t sender;
    MessageCopy copy;
    size_t bytes;
    Match *match;
} Incoming;

struct Cluster {
    Job job;
    Sessions *sessions;
    Runtime *runtime;
    ClusterSetup setup;
    Deadline next_round;
    ClusterBus *bus; // NULL on a store that cannot be shared
    BusRound round;  // the bus thread's while `exchanging`
    Node self;
    Buffer others;  // Node
    Buffer outbox;  // Outgoing
    Buffer sending; // Outgoing; the bus thread's while `exchanging`, like the next
    Buffer inbox;   // Incoming
    size_t delivered, outbox_bytes;
    bool exchanging, cut_off, was_backed_up, leaving, left;
};

Span cluster_others(const Cluster *cluster)
{
    return BUFFER_SPAN(&cluster->others, Node);
}

bool cluster_is_cut_off(const Cluster *cluster)
{
    return cluster->cut_off;
}

bool cluster_is_backed_up(const Cluster *cluster)
{
    return cluster->cut_off || cluster->outbox_bytes > ROUND_BYTES ||
           BUFFER_COUNT(&cluster->outbox, Outgoing) > ROUND_MESSAGES;
}

int cluster_slot(const Cluster *cluster)
{
    return cluster->bus ? cluster->self.slot : -1;
}

int64_t cluster_node_of_slot(const Cluster *cluster, int slot)
{
    BUFFER_EACH (&cluster->others, Node, node)
        if (node->slot == slot)
            return node->id;
    return NODE_HERE;
}

void cluster_send_match(Cluster *cluster, int64_t node, const NodeMessage *kind,
                        const void *message, const Match *match)
{
    if (!cluster->bus)
        return;
    Buffer body = {0};
    message_pack(&body, (Value){&kind->message, message});
    if (!cluster->outbox.length && cluster->exchanging)
        cluster->bus->interrupt(cluster->bus);
    *BUFFER_PUSH(&cluster->outbox, Outgoing) =
        (Outgoing){{node, buffer_string(&body)}, match ? match_copy(match, 0, 0) : NULL};
    cluster->outbox_bytes += body.length;
    cluster->was_backed_up |= cluster_is_backed_up(cluster);
    throttle_add(cluster->sessions, MESSAGE_THROTTLE_MS);
}

void cluster_send(Cluster *cluster, int64_t node, const NodeMessage *kind, const void *message)
{
    if (node == NODE_HERE)
        kind->receive(&(Delivery){cluster->sessions, NODE_HERE}, message);
    else
        cluster_send_match(cluster, node, kind, message, NULL);
}

void cluster_send_to_all(Cluster *cluster, const NodeMessage *kind, const void *message)
{
    cluster_send(cluster, NODE_HERE, kind, message);
    cluster_send(cluster, NODE_ALL, kind, message);
}

void cluster_send_if_fresh(Cluster *cluster, const NodeMessage *kind, const void *message)
{
    if (cluster->others.length && !cluster->cut_off)
        cluster_send(cluster, NODE_ALL, kind, message);
}

// One from a node of another version may be unknown, or not fit.
static void deliver(Cluster *cluster, const Incoming *incoming)
{
    Value value = incoming->copy.value;
    const NodeMessage *const *kind = cluster->setup.messages;
    while (*kind && &(*kind)->message != value.message)
        kind++;
    if (*kind)
        (*kind)->receive(
            &(Delivery){cluster->sessions, incoming->sender, incoming->bytes, incoming->match},
            value.object);
    else
        log_error("bad_letter", "node %lld sent a message that this version cannot read",
                  (long long)incoming->sender);
}

static const Node *find_node(const Buffer *nodes, int64_t id)
{
    BUFFER_EACH (nodes, Node, node)
        if (node->id == id)
            return node;
    return NULL;
}

// A node that has come back in a new term was gone in between, and so were we to all the others.
static void note_nodes(Cluster *cluster, bool with_departures)
{
    const Buffer *now = &cluster->round.nodes;
    const Node *self = find_node(now, cluster->self.id);
    bool expelled = self && cluster->self.term && self->term != cluster->self.term;
    Buffer former = cluster->others;
    cluster->others = (Buffer){0};
    BUFFER_EACH (now, Node, node)
        if (node != self)
            *BUFFER_PUSH(&cluster->others, Node) = *node;
    if (self)
        cluster->self = *self;
    cluster->sessions->players->node_slot = cluster->self.slot;
    if (expelled) { // first, so that a seat of another node's player is voided rather than
                    // forfeited
        log_error("expelled", "the other nodes had given this one up; it has joined them again");
        cluster->setup.rejoined(cluster->sessions);
    }
    BUFFER_EACH (&former, Node, node) {
        const Node *still = find_node(now, node->id);
        if (!still && !with_departures && !expelled) {
            *BUFFER_PUSH(&cluster->others, Node) = *node;
        } else if (expelled || !still || still->term != node->term) {
            log_info("node_gone", "node %lld has gone", (long long)node->id);
            cluster->setup.node_gone(cluster->sessions, node->id,
                                     still && still->term == node->term);
        }
    }
    buffer_fini(&former);
}

static BusMessage pack(Outgoing *outgoing)
{
    if (!outgoing->match)
        return outgoing->message;
    Buffer body = {0};
    buffer_printf(&body, "%s\f", outgoing->message.body);
    record_write_finished(&body, outgoing->match);
    free(outgoing->message.body);
    match_destroy(outgoing->match);
    return (BusMessage){outgoing->message.node, buffer_string(&body)};
}

// A record has no state, so the match is played again for that.
static Match *unpack_match(const char *text, const Content *content)
{
    Match *recorded = record_parse(text, NULL, &(Record){0}, &(Refusal){0});
    if (!recorded)
        return NULL;
    const GameData *data = &content->games[recorded->game];
    Match *again = record_fits(recorded, data) ? record_play_again(recorded, data) : NULL;
    match_destroy(recorded);
    return again;
}

static void exchange(Job *job)
{
    Cluster *cluster = CONTAINER_OF(job, Cluster, job);
    BusRound *round = &cluster->round;
    BUFFER_EACH (&cluster->sending, Outgoing, outgoing)
        *BUFFER_PUSH(&round->outgoing, BusMessage) = pack(outgoing);
    cluster->sending.length = 0;
    cluster->bus->exchange(cluster->bus, round);
    BUFFER_EACH (&round->incoming, BusMessage, message) {
        char *record = message->body, *text = strsep(&record, "\f");
        *BUFFER_PUSH(&cluster->inbox, Incoming) =
            (Incoming){message->node, message_unpack(text, cluster->setup.types), strlen(text),
                       record ? unpack_match(record, job->content) : NULL};
        free(message->body);
    }
    round->incoming.length = 0;
}

static void on_exchanged(Job *job);

// After a failed round, what that was to send is still there.
static void take_from_outbox(Cluster *cluster)
{
    size_t count = 0, bytes = 0, waiting = BUFFER_COUNT(&cluster->round.outgoing, BusMessage);
    BUFFER_EACH (&cluster->outbox, Outgoing, outgoing) {
        if (waiting + count >= ROUND_MESSAGES || bytes >= ROUND_BYTES)
            break;
        count++;
        bytes += strlen(outgoing->message.body);
    }
    if (!count)
        return;
    buffer_append(&cluster->sending, cluster->outbox.data, count * sizeof(Outgoing));
    buffer_splice(&cluster->outbox, 0, count * sizeof(Outgoing), NULL, 0);
    cluster->outbox_bytes -= bytes;
}

static void begin_round(Cluster *cluster)
{
    take_from_outbox(cluster);
    if (cluster->outbox.length)
        cluster->bus->interrupt(cluster->bus);
    cluster->round.leaving = cluster->leaving && (!cluster->outbox.length || cluster->cut_off);
    cluster->exchanging = true;
    cluster->job = (Job){.run = exchange, .done = on_exchanged};
    job_submit(cluster->runtime, &cluster->job, LANE_BUS, NULL);
}

static void on_round_due(Deadline *deadline)
{
    begin_round(CONTAINER_OF(deadline, Cluster, next_round));
}

static void end_round(Cluster *cluster)
{
    note_nodes(cluster, true);
    if (cluster->was_backed_up && !cluster_is_backed_up(cluster)) {
        cluster->was_backed_up = false;
        LIST_EACH (&cluster->sessions->internal, Session, link, session)
            session_wake(session);
    }
    cluster->left = cluster->round.leaving;
    if (!cluster->left)
        deadline_set(&cluster->runtime->deadlines, &cluster->next_round, 0, on_round_due);
}

static void deliver_some(Deadline *deadline)
{
    Cluster *cluster = CONTAINER_OF(deadline, Cluster, next_round);
    uint64_t end = runtime_nanoseconds(cluster->runtime) + DELIVERY_NS;
    while (cluster->delivered < BUFFER_COUNT(&cluster->inbox, Incoming)) {
        if (runtime_nanoseconds(cluster->runtime) >= end) {
            deadline_set(&cluster->runtime->deadlines, deadline, 0, deliver_some);
            return;
        }
        Incoming *message = &BUFFER_ITEMS(&cluster->inbox, Incoming)[cluster->delivered++];
        if (find_node(&cluster->others, message->sender))
            deliver(cluster, message);
        message_copy_fini(&message->copy);
        if (message->match)
            match_destroy(message->match);
    }
    cluster->inbox.length = cluster->delivered = 0;
    end_round(cluster);
}

static void on_exchanged(Job *job)
{
    Cluster *cluster = CONTAINER_OF(job, Cluster, job);
    bool failed = cluster->round.error != NULL;
    if (failed && !cluster->cut_off)
        log_error("post_failed", "the other nodes cannot be reached (%s)", cluster->round.error);
    if (!failed && cluster->cut_off)
        log_info("post_recovered", "the other nodes can be reached again");
    cluster->exchanging = false;
    cluster->cut_off = failed;
    cluster->was_backed_up |= failed;
    note_nodes(cluster, false); // a node's last messages are delivered before it counts as gone
    deliver_some(&cluster->next_round);
}

Cluster *cluster_create(Sessions *sessions, const ClusterSetup *setup, Buffer *error)
{
    Runtime *runtime = sessions->runtime;
    Cluster *cluster = memory_zeroed(sizeof *cluster);
    *cluster = (Cluster){.sessions = sessions,
                         .runtime = runtime,
                         .setup = *setup,
                         .self.id = store_epoch(runtime->store)};
    cluster->bus = runtime->host.open_bus(runtime->host.context, &cluster->round, error);
    if (!cluster->bus)
        return cluster;
    sessions->players->node_slots = BUS_MOST_NODES;
    note_nodes(cluster, true);
    log_info("joined", "this is node %lld, beside %zu other(s)", (long long)cluster->self.id,
             cluster_others(cluster).count);
    begin_round(cluster);
    return cluster;
}

bool cluster_has_left(Cluster *cluster)
{
    if (cluster->bus && !cluster->leaving) {
        cluster->leaving = true;
        cluster->bus->interrupt(cluster->bus);
    }
    return !cluster->bus || cluster->left;
}

static void free_messages(Buffer *messages)
{
    BUFFER_EACH (messages, BusMessage, message)
        free(message->body);
    buffer_fini(messages);
}

void cluster_destroy(Cluster *cluster)
{
    if (cluster->bus)
        cluster->bus->close(cluster->bus);
    BUFFER_EACH (&cluster->outbox, Outgoing, outgoing) {
        free(outgoing->message.body);
        if (outgoing->match)
            match_destroy(outgoing->match);
    }
    buffer_fini(&cluster->outbox);
    buffer_fini(&cluster->sending);
    buffer_fini(&cluster->inbox);
    free_messages(&cluster->round.outgoing);
    free_messages(&cluster->round.incoming);
    buffer_fini(&cluster->round.nodes);
    buffer_fini(&cluster->others);
    free(cluster);
}
