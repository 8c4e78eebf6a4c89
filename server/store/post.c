#include "server/store/post.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "server/store/internal.h"

// Silence is counted in our own beats, not by a clock, so a database's absence kills nobody.
enum { BEAT_MS = 400, FATAL_SILENCE = 8, RETRY_MS = 150 };

#define WITHOUT_SYNC "SELECT set_config('synchronous_commit', 'off', true)"

// A node that froze in the middle of a pipeline would hold its locks for as long as it lives.
#define END_FROZEN_TRANSACTIONS                                                                 \
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database()" \
    " AND usename = current_user AND application_name = current_setting('application_name')"    \
    " AND wait_event = 'ClientRead' AND xact_start IS NOT NULL"                                 \
    " AND query_start < now() - interval '2 s'"

typedef struct {
    int64_t id, beat, last_read, last_deleted;
    int silence;
} Acquaintance;

struct Post {
    Sql *sql;
    int64_t id, term, last_sent, next_beat;
    int interruptions;
    Buffer known; // Acquaintance
};

static Acquaintance *acquaintance(Post *post, int64_t id)
{
    BUFFER_EACH (&post->known, Acquaintance, known)
        if (known->id == id)
            return known;
    return memcpy(BUFFER_PUSH(&post->known, Acquaintance), &(Acquaintance){.id = id},
                  sizeof(Acquaintance));
}

// A letter that is sent again has its number again, so its receiver passes over it. An empty one
// says that the nodes have changed.
static void send_letter(Post *post, int64_t number, int64_t receiver, const char *body)
{
    SQL_RUN(post->sql,
            "WITH sent AS (INSERT INTO mail (receiver, sender, number, body)"
            "  SELECT id, $1, $2, $3 FROM nodes WHERE id <> $1 AND $4 IN (id, -1)"
            "  AND EXISTS (SELECT 1 FROM nodes WHERE id = $1) ON CONFLICT DO NOTHING RETURNING "
            "receiver)"
            " SELECT pg_notify('oraksil_' || receiver, '') FROM sent",
            SQL_INT(post->id), SQL_INT(number), SQL_TEXT(body), SQL_INT(receiver));
}

static bool join(Post *post)
{
    Sql *sql = post->sql;
    post->term++;
    sql_begin(sql);
    SQL_RUN(sql,
            "INSERT INTO nodes (id, term, slot, beat) SELECT $1, $2, free, 0"
            " FROM generate_series(0, $3) free WHERE free NOT IN (SELECT slot FROM nodes)"
            " ORDER BY free LIMIT 1",
            SQL_INT(post->id), SQL_INT(post->term), SQL_INT(POST_MOST_NODES - 1));
    if (!sql_changed(sql))
        sql_fail(sql, "it has %d nodes already", POST_MOST_NODES);
    send_letter(post, 0, POST_EVERYBODY, "");
    return sql_end(sql);
}

static void remove_node(Sql *sql, int64_t id, int64_t last_beat)
{
    SQL_RUN(sql,
            "WITH gone AS (DELETE FROM nodes WHERE id = $1 AND beat <= $2 RETURNING id)"
            " DELETE FROM mail WHERE receiver IN (SELECT id FROM gone)",
            SQL_INT(id), SQL_INT(last_beat));
}

static bool read_nodes(Post *post, Round *round, bool counts_silence)
{
    Sql *sql = post->sql;
    Buffer nodes = {0};
    sql_run(sql, "SELECT id, term, slot, beat FROM nodes ORDER BY id", NULL, 0);
    while (sql_next_row(sql)) {
        *BUFFER_PUSH(&nodes, Node) =
            (Node){sql_int(sql, 0), sql_int(sql, 1), (int32_t)sql_int(sql, 2)};
        Acquaintance *known = acquaintance(post, sql_int(sql, 0));
        known->silence = known->beat == sql_int(sql, 3) ? known->silence + counts_silence : 0;
        known->beat = sql_int(sql, 3);
    }
    BUFFER_EACH (&nodes, Node, node) {
        if (acquaintance(post, node->id)->silence < FATAL_SILENCE)
            continue;
        sql_run(sql, END_FROZEN_TRANSACTIONS, NULL, 0);
        remove_node(sql, node->id, acquaintance(post, node->id)->beat);
    }
    bool read = sql_end(sql);
    buffer_fini(read ? &round->nodes : &nodes);
    if (read)
        round->nodes = nodes;
    return read;
}

static bool beat(Post *post, Round *round)
{
    Sql *sql = post->sql;
    post->next_beat = sql_now_ms() + BEAT_MS;
    sql_run(sql, WITHOUT_SYNC, NULL, 0);
    SQL_RUN(sql, "UPDATE nodes SET beat = beat + 1 WHERE id = $1", SQL_INT(post->id));
    bool lives = sql_changed(sql);
    return sql_end(sql) && (lives || join(post)) && read_nodes(post, round, true);
}

static bool send_all(Post *post, Round *round)
{
    int64_t number = post->last_sent;
    BUFFER_EACH (&round->outgoing, Letter, letter)
        send_letter(post, ++number, letter->node, letter->body);
    if (round->leaving) {
        send_letter(post, 0, POST_EVERYBODY, "");
        remove_node(post->sql, post->id, INT64_MAX);
    }
    if (!sql_end(post->sql))
        return false;
    post->last_sent = number;
    BUFFER_EACH (&round->outgoing, Letter, letter)
        free(letter->body);
    round->outgoing.length = 0;
    return true;
}

static bool receive_all(Post *post, Round *round)
{
    Sql *sql = post->sql;
    sql_run(sql, WITHOUT_SYNC, NULL, 0);
    BUFFER_EACH (&post->known, Acquaintance, known) {
        if (known->last_deleted != known->last_read)
            SQL_RUN(sql, "DELETE FROM mail WHERE receiver = $1 AND sender = $2 AND number <= $3",
                    SQL_INT(post->id), SQL_INT(known->id), SQL_INT(known->last_read));
        known->last_deleted = known->last_read;
    }
    SQL_RUN(sql,
            "SELECT sender, number, body FROM mail WHERE receiver = $1 ORDER BY sender, number",
            SQL_INT(post->id));
    bool nodes_changed = false;
    while (sql_next_row(sql)) {
        Acquaintance *sender = acquaintance(post, sql_int(sql, 0));
        nodes_changed |= sql_int(sql, 1) == 0;
        if (sql_int(sql, 1) > sender->last_read)
            *BUFFER_PUSH(&round->incoming, Letter) =
                (Letter){sender->id, memory_string(sql_text(sql, 2))};
        else
            sender->last_deleted = -1;
        sender->last_read = MAX(sender->last_read, sql_int(sql, 1));
    }
    return sql_end(sql) && (!nodes_changed || read_nodes(post, round, false));
}

void post_exchange(Post *post, Round *round)
{
    if (round->failed && !round->leaving)
        poll(NULL, 0, RETRY_MS);
    bool due = round->failed || sql_now_ms() >= post->next_beat;
    // After a beat the caller must learn at once whether this node had been given up.
    bool sound = (!due || beat(post, round)) && send_all(post, round);
    if (sound && !round->leaving) {
        int wait = (int)MAX(post->next_beat - sql_now_ms(), 0);
        bool rung = due || sql_await_notice(post->sql, post->interruptions, wait);
        eventfd_read(due ? -1 : post->interruptions, &(eventfd_t){0});
        sound = !rung || receive_all(post, round);
    }
    round->failed = !sound;
    if (round->failed)
        BUFFER_EACH (&post->known, Acquaintance, known)
            known->silence = 0;
}

void post_interrupt(Post *post)
{
    eventfd_write(post->interruptions, 1);
}

Post *post_open(const Store *store, Round *round, Buffer *error)
{
    Sql *sql = sql_is_shared(store->sql) ? sql_open(store->location, error) : NULL;
    if (!sql)
        return NULL;
    Post *post = memory_zeroed(sizeof *post);
    *post = (Post){
        .sql = sql, .id = store->epoch, .interruptions = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    char channel[32];
    snprintf(channel, sizeof channel, "oraksil_%lld", (long long)post->id);
    sql_listen(sql, channel);
    if (join(post) && read_nodes(post, round, false))
        return post;
    buffer_append_string(error, sql_error(sql));
    post_close(post);
    return NULL;
}

void post_close(Post *post)
{
    sql_close(post->sql);
    close(post->interruptions);
    buffer_fini(&post->known);
    free(post);
}

const char *post_error(const Post *post)
{
    return sql_error(post->sql);
}
