#include "server/net/connection/scheduler.h"

#include "server/net/connection/connection_input.h"

// Of one pass of the loop: for turns as bytes come, and for those that have waited.
enum { PROMPT_NS = 750000, QUEUED_NS = 500000 };
enum { SHORT_QUEUE = 64 };

void scheduler_note_input(Connection *connection)
{
    Connections *owner = connection->owner;
    FairQueue *queue = &owner->waiting;
    // In a short queue, hearing of its bytes again costs less than to stop and start listening.
    if (!connection_wants_input(connection) ||
        (connection->waiting.queued && queue->count > SHORT_QUEUE)) {
        connection_set_reading(connection, false);
        return;
    }
    if (connection->waiting.queued)
        return;
    connection->readable = true;
    if (owner->spent_ns < PROMPT_NS && (!queue->count || !connection_rank(connection)))
        connection_take_turn(connection);
    else
        fair_queue_add(queue, &connection->waiting, connection_rank(connection));
}

static void settle_woken(Session *session)
{
    connection_settle(CONTAINER_OF(session, Connection, session));
}

bool scheduler_serve(Connections *connections)
{
    FairQueue *queue = &connections->waiting;
    sessions_serve_woken(connections->sessions, settle_woken);
    for (connections->spent_ns = 0; queue->count && connections->spent_ns < QUEUED_NS;) {
        Connection *connection = CONTAINER_OF(fair_queue_take(queue), Connection, waiting);
        // Others of its address may have had their turns since it began to wait.
        int rank = connection_rank(connection);
        if (rank > connection->waiting.rank + 1 && rank < FAIR_QUEUE_RANKS)
            fair_queue_add(queue, &connection->waiting, rank);
        else
            connection_take_turn(connection);
    }
    if (connections->spent_ns)
        sessions_serve_woken(connections->sessions, settle_woken);
    connections->spent_ns = 0;
    return queue->count || sessions_have_work(connections->sessions);
}

void scheduler_stop(Connections *connections)
{
    LIST_EACH (&connections->all, Connection, link, connection)
        connection_stop(connection);
}

void scheduler_fini(Connections *connections)
{
    buffer_fini(&connections->decrypted);
    buffer_fini(&connections->encrypted);
    buffer_fini(&connections->unframed);
    buffer_fini(&connections->framed);
    while (connections->spare_count)
        buffer_fini(&connections->spare_outputs[--connections->spare_count]);
}
