#include "server/core/cluster.h"

#include "common/log.h"
#include "protocol/bind.h"
#include "protocol/json_write.h"
#include "server/core/letters.h"

typedef struct Cluster {
    Job job;
    Arcade *arcade;
    Post *post;
    Round round; // the post thread's while `exchanging`
    Node self;
    Buffer others; // Node
    Buffer outbox; // Letter
    bool exchanging, cut_off, leaving, left;
} Cluster;

Span cluster_others(const Arcade *arcade)
{
    return arcade->cluster ? BUFFER_SPAN(&arcade->cluster->others, Node) : (Span){0};
}

bool cluster_is_cut_off(const Arcade *arcade)
{
    return arcade->cluster && arcade->cluster->cut_off;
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
    *BUFFER_PUSH(&cluster->outbox, Letter) = (Letter){node, buffer_string(&body)};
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
static void deliver(Arcade *arcade, const Letter *letter)
{
    cJSON *json = cJSON_Parse(letter->body);
    const LetterKind *kind = letters_find(cJSON_GetStringValue(cJSON_GetObjectItem(json, "ev")));
    void *object = kind ? memory_zeroed(kind->message.size) : NULL;
    if (kind && bind_json(&kind->message, object, json, NAMES("ev", "with"), &(Refusal){0}))
        kind->receive(&(Delivery){arcade, letter->node, cJSON_GetObjectItem(json, "with")}, object);
    else
        log_error("bad_letter", "node %lld sent a letter that this version cannot read",
                  (long long)letter->node);
    free(object);
    cJSON_Delete(json);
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

static void exchange(Job *job)
{
    Cluster *cluster = CONTAINER_OF(job, Cluster, job);
    post_exchange(cluster->post, &cluster->round);
}

static void on_exchanged(Job *job);

static void begin_round(Deadline *soon)
{
    Arcade *arcade = CONTAINER_OF(soon, Arcade, next_round);
    Cluster *cluster = arcade->cluster;
    buffer_append(&cluster->round.outgoing, cluster->outbox.data, cluster->outbox.length);
    cluster->outbox.length = 0;
    cluster->round.leaving = cluster->leaving;
    cluster->exchanging = true;
    cluster->job = (Job){.run = exchange, .done = on_exchanged};
    arcade->host.submit(arcade->host.context, LANE_POST, &cluster->job);
}

static void on_exchanged(Job *job)
{
    Cluster *cluster = CONTAINER_OF(job, Cluster, job);
    Arcade *arcade = cluster->arcade;
    Round *round = &cluster->round;
    bool was_cut_off = cluster->cut_off;
    cluster->exchanging = false;
    cluster->cut_off = round->failed;
    if (round->failed && !was_cut_off)
        log_error("post_failed", "the other nodes cannot be reached (%s)",
                  post_error(cluster->post));
    // A node's last letters count before its going does.
    note_nodes(cluster, false);
    BUFFER_EACH (&round->incoming, Letter, letter) {
        if (find_node(&cluster->others, letter->node))
            deliver(arcade, letter);
        free(letter->body);
    }
    round->incoming.length = 0;
    note_nodes(cluster, true);
    if (was_cut_off && !round->failed) {
        log_info("post_recovered", "the other nodes can be reached again");
        letters_resume(arcade);
    }
    cluster->left = round->leaving;
    if (!cluster->left)
        deadline_set(&arcade->deadlines, &arcade->next_round, 0, begin_round);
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
    begin_round(&arcade->next_round);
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
    free_letters(&cluster->outbox);
    free_letters(&cluster->round.outgoing);
    free_letters(&cluster->round.incoming);
    buffer_fini(&cluster->round.nodes);
    buffer_fini(&cluster->others);
    free(cluster);
}
