#include "server/core/cluster.h"

#include "common/log.h"
#include "protocol/bind.h"
#include "protocol/json_write.h"
#include "server/core/letters.h"
#include "server/core/record.h"
#include "server/core/throttle.h"

// A round must end well within a heartbeat, and no client may fill the rounds of the others.
enum { ROUND_LETTERS = 256, ROUND_BYTES = 1 << 20, LETTER_THROTTLE_MS = 1, DELIVERY_NS = 250000 };

// A match travels as its record, on a second line. The post's thread writes and reads that.
typedef struct {
    Letter letter;
    Match *match;
} Outgoing;

typedef struct {
    int64_t sender;
    cJSON *json;
    Match *match;
} Incoming;

typedef struct Cluster {
    Job job;
    Arcade *arcade;
    Post *post;
    Round round; // the post thread's while `exchanging`
    Node self;
    Buffer others;  // Node
    Buffer outbox;  // Outgoing
    Buffer sending; // Outgoing; the post thread's while `exchanging`, like the next
    Buffer inbox;   // Incoming
    size_t delivered, outbox_bytes;
    bool exchanging, cut_off, was_backed_up, leaving, left;
} Cluster;

Span cluster_others(const Arcade *arcade)
{
    return arcade->cluster ? BUFFER_SPAN(&arcade->cluster->others, Node) : (Span){0};
}

bool cluster_is_cut_off(const Arcade *arcade)
{
    return arcade->cluster && arcade->cluster->cut_off;
}

bool cluster_is_backed_up(const Arcade *arcade)
{
    const Cluster *cluster = arcade->cluster;
    return cluster && (cluster->cut_off || cluster->outbox_bytes > ROUND_BYTES ||
                       BUFFER_COUNT(&cluster->outbox, Outgoing) > ROUND_LETTERS);
}

int cluster_slot(const Arcade *arcade)
{
    return arcade->cluster ? arcade->cluster->self.slot : -1;
}

int64_t cluster_node_of_slot(const Arcade *arcade, int slot)
{
    Span others = cluster_others(arcade);
    for (const Node *node = others.items; others.count--; node++)
        if (node->slot == slot)
            return node->id;
    return NODE_HERE;
}

void cluster_send_with(Arcade *arcade, int64_t node, const LetterKind *kind, const void *letter,
                       Value enclosure)
{
    Cluster *cluster = arcade->cluster;
    Buffer body = {0};
    json_write_event(&body, &kind->message, letter, JSON_FOR_STORE);
    if (enclosure.message) {
        body.length--;
        buffer_append_string(&body, ",\"with\":");
        json_write_object(&body, enclosure.message, enclosure.object, JSON_FOR_WIRE);
        buffer_append_char(&body, '}');
    }
    if (!cluster->outbox.length && cluster->exchanging)
        post_interrupt(cluster->post);
    *BUFFER_PUSH(&cluster->outbox, Outgoing) = (Outgoing){{node, buffer_string(&body)}};
    cluster->outbox_bytes += body.length;
    cluster->was_backed_up |= cluster_is_backed_up(arcade);
    throttle_add(arcade, LETTER_THROTTLE_MS);
}

void cluster_send_match(Arcade *arcade, int64_t node, const LetterKind *kind, const void *letter,
                        const Match *match)
{
    cluster_send(arcade, node, kind, letter);
    const Buffer *outbox = &arcade->cluster->outbox;
    BUFFER_ITEMS(outbox, Outgoing)
    [BUFFER_COUNT(outbox, Outgoing) - 1].match = match ? match_copy(match, 0, 0) : NULL;
}

void cluster_send(Arcade *arcade, int64_t node, const LetterKind *kind, const void *letter)
{
    if (node == NODE_HERE)
        kind->receive(&(Delivery){arcade, NODE_HERE}, letter);
    else
        cluster_send_with(arcade, node, kind, letter, (Value){0});
}

void cluster_send_to_all(Arcade *arcade, const LetterKind *kind, const void *letter)
{
    cluster_send(arcade, NODE_HERE, kind, letter);
    if (arcade->cluster)
        cluster_send(arcade, POST_EVERYBODY, kind, letter);
}

void cluster_spread(Arcade *arcade, const LetterKind *kind, const void *letter)
{
    if (cluster_others(arcade).count && !cluster_is_cut_off(arcade))
        cluster_send(arcade, POST_EVERYBODY, kind, letter);
}

// One from a node of another version may be unknown, or not fit.
static void deliver(Arcade *arcade, const Incoming *letter)
{
    const cJSON *json = letter->json;
    const LetterKind *kind = letters_find(cJSON_GetStringValue(cJSON_GetObjectItem(json, "ev")));
    void *object = kind ? memory_zeroed(kind->message.size) : NULL;
    if (kind && bind_json(&kind->message, object, json, NAMES("ev", "with"), &(Refusal){0}))
        kind->receive(
            &(Delivery){arcade, letter->sender, cJSON_GetObjectItem(json, "with"), letter->match},
            object);
    else
        log_error("bad_letter", "node %lld sent a letter that this version cannot read",
                  (long long)letter->sender);
    free(object);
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
    BUFFER_EACH (&former, Node, node) {
        const Node *still = find_node(now, node->id);
        if (!still && !with_departures && !expelled) {
            *BUFFER_PUSH(&cluster->others, Node) = *node;
        } else if (expelled || !still || still->term != node->term) {
            log_info("node_gone", "node %lld has gone", (long long)node->id);
            letters_forget_node(cluster->arcade, node->id);
        }
    }
    buffer_fini(&former);
    if (expelled) {
        log_error("expelled", "the other nodes had given this one up; it has joined them again");
        letters_start_afresh(cluster->arcade);
    }
}

static Letter pack(Outgoing *outgoing)
{
    if (!outgoing->match)
        return outgoing->letter;
    Buffer body = {0};
    buffer_printf(&body, "%s\n", outgoing->letter.body);
    record_write_finished(&body, outgoing->match);
    free(outgoing->letter.body);
    match_destroy(outgoing->match);
    return (Letter){outgoing->letter.node, buffer_string(&body)};
}

// A record has no state, so the match is played again for that.
static Match *unpack_match(const char *text, const Content *content)
{
    Match *recorded = record_parse(text, &(Record){0}, &(Refusal){0});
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
    Round *round = &cluster->round;
    BUFFER_EACH (&cluster->sending, Outgoing, outgoing)
        *BUFFER_PUSH(&round->outgoing, Letter) = pack(outgoing);
    cluster->sending.length = 0;
    post_exchange(cluster->post, round);
    BUFFER_EACH (&round->incoming, Letter, letter) {
        char *record = letter->body, *json = strsep(&record, "\n");
        *BUFFER_PUSH(&cluster->inbox, Incoming) = (Incoming){
            letter->node, cJSON_Parse(json), record ? unpack_match(record, job->content) : NULL};
        free(letter->body);
    }
    round->incoming.length = 0;
}

static void on_exchanged(Job *job);

// After a failed round, what that was to send is still there.
static void take_from_outbox(Cluster *cluster)
{
    size_t count = 0, bytes = 0, waiting = BUFFER_COUNT(&cluster->round.outgoing, Letter);
    BUFFER_EACH (&cluster->outbox, Outgoing, outgoing) {
        if (waiting + count >= ROUND_LETTERS || bytes >= ROUND_BYTES)
            break;
        count++;
        bytes += strlen(outgoing->letter.body);
    }
    if (!count)
        return;
    buffer_append(&cluster->sending, cluster->outbox.data, count * sizeof(Outgoing));
    buffer_splice(&cluster->outbox, 0, count * sizeof(Outgoing), NULL, 0);
    cluster->outbox_bytes -= bytes;
}

static void begin_round(Arcade *arcade)
{
    Cluster *cluster = arcade->cluster;
    take_from_outbox(cluster);
    if (cluster->outbox.length)
        post_interrupt(cluster->post);
    cluster->round.leaving = cluster->leaving && (!cluster->outbox.length || cluster->cut_off);
    cluster->exchanging = true;
    cluster->job = (Job){.run = exchange, .done = on_exchanged};
    job_submit(arcade, &cluster->job, LANE_POST, NULL);
}

static void on_round_due(Deadline *deadline)
{
    begin_round(CONTAINER_OF(deadline, Arcade, next_round));
}

static void end_round(Cluster *cluster)
{
    Arcade *arcade = cluster->arcade;
    note_nodes(cluster, true);
    if (cluster->was_backed_up && !cluster_is_backed_up(arcade)) {
        cluster->was_backed_up = false;
        letters_resume(arcade);
    }
    cluster->left = cluster->round.leaving;
    if (!cluster->left)
        deadline_set(&arcade->deadlines, &arcade->next_round, 0, on_round_due);
}

static void deliver_some(Deadline *deadline)
{
    Arcade *arcade = CONTAINER_OF(deadline, Arcade, next_round);
    Cluster *cluster = arcade->cluster;
    uint64_t end = arcade_nanoseconds(arcade) + DELIVERY_NS;
    while (cluster->delivered < BUFFER_COUNT(&cluster->inbox, Incoming)) {
        if (arcade_nanoseconds(arcade) >= end) {
            deadline_set(&arcade->deadlines, deadline, 0, deliver_some);
            return;
        }
        Incoming *letter = &BUFFER_ITEMS(&cluster->inbox, Incoming)[cluster->delivered++];
        if (find_node(&cluster->others, letter->sender))
            deliver(arcade, letter);
        cJSON_Delete(letter->json);
        if (letter->match)
            match_destroy(letter->match);
    }
    cluster->inbox.length = cluster->delivered = 0;
    end_round(cluster);
}

static void on_exchanged(Job *job)
{
    Cluster *cluster = CONTAINER_OF(job, Cluster, job);
    bool failed = cluster->round.failed;
    if (failed && !cluster->cut_off)
        log_error("post_failed", "the other nodes cannot be reached (%s)",
                  post_error(cluster->post));
    if (!failed && cluster->cut_off)
        log_info("post_recovered", "the other nodes can be reached again");
    cluster->exchanging = false;
    cluster->cut_off = failed;
    cluster->was_backed_up |= failed;
    note_nodes(cluster, false); // a node's last letters count before its going does
    deliver_some(&cluster->arcade->next_round);
}

bool cluster_open(Arcade *arcade, Buffer *error)
{
    Cluster cluster = {.arcade = arcade, .self.id = store_epoch(arcade->store)};
    if (!(cluster.post = post_open(arcade->store, &cluster.round, error)))
        return !error->length;
    arcade->cluster = memory_copy(&cluster, sizeof cluster);
    note_nodes(arcade->cluster, true);
    log_info("joined", "this is node %lld, beside %zu other(s)", (long long)cluster.self.id,
             cluster_others(arcade).count);
    begin_round(arcade);
    return true;
}

bool cluster_has_left(Arcade *arcade)
{
    Cluster *cluster = arcade->cluster;
    if (cluster && !cluster->leaving) {
        cluster->leaving = true;
        post_interrupt(cluster->post);
    }
    return !cluster || cluster->left;
}

static void free_letters(Buffer *letters)
{
    BUFFER_EACH (letters, Letter, letter)
        free(letter->body);
    buffer_fini(letters);
}

void cluster_fini(Arcade *arcade)
{
    Cluster *cluster = arcade->cluster;
    if (!cluster)
        return;
    post_close(cluster->post);
    BUFFER_EACH (&cluster->outbox, Outgoing, outgoing) {
        free(outgoing->letter.body);
        if (outgoing->match)
            match_destroy(outgoing->match);
    }
    buffer_fini(&cluster->outbox);
    buffer_fini(&cluster->sending);
    buffer_fini(&cluster->inbox);
    free_letters(&cluster->round.outgoing);
    free_letters(&cluster->round.incoming);
    buffer_fini(&cluster->round.nodes);
    buffer_fini(&cluster->others);
    free(cluster);
}
