#include "server/session/commit_wait.h"

#include <stdlib.h>

typedef struct {
    size_t start, end; // of the message in the output
    int64_t batch, player;
    uint64_t due;
} HeldMessage;

typedef struct CommitWait {
    Link link;
    Session *session;
    Deadline deadline;
    Buffer queue; // HeldMessage, oldest first
} CommitWait;

static void on_overdue(Deadline *deadline);

// Drops the first `count` of them.
static void release(CommitWait *wait, size_t count)
{
    Sessions *sessions = wait->session->sessions;
    buffer_splice(&wait->queue, 0, count * sizeof(HeldMessage), NULL, 0);
    if (wait->queue.length) {
        uint64_t due = BUFFER_ITEMS(&wait->queue, HeldMessage)->due,
                 now = sessions->runtime->deadlines.now;
        deadline_set(&sessions->runtime->deadlines, &wait->deadline, due - MIN(due, now),
                     on_overdue);
    } else {
        deadline_cancel(&sessions->runtime->deadlines, &wait->deadline);
        list_exclude(&sessions->commit_waits, &wait->link);
    }
    session_wake(wait->session);
}

size_t commit_wait_mark(Session *session, size_t end)
{
    Buffer mark = {0};
    size_t from_end = session->codec->kind->mark_unsaved(session, &mark), length = mark.length;
    output_insert(&session->output, end - from_end, end, &mark);
    buffer_fini(&mark);
    return length;
}

static void on_overdue(Deadline *deadline)
{
    CommitWait *wait = CONTAINER_OF(deadline, CommitWait, deadline);
    Session *session = wait->session;
    size_t count = 0, inserted = 0;
    BUFFER_EACH (&wait->queue, HeldMessage, held) {
        held->start += inserted;
        held->end += inserted;
        if (held->due <= session->runtime->deadlines.now) {
            inserted += commit_wait_mark(session, held->end);
            count++;
        }
    }

    release(wait, count);
}

void commit_wait_add(Session *session, size_t start, const Player *player)
{
    Sessions *sessions = session->sessions;
    int64_t batch = player ? saver_await(player) : 0;
    if (!batch)
        return;
    if (!session->output.commit_wait) {
        session->output.commit_wait = memory_zeroed(sizeof *session->output.commit_wait);
        session->output.commit_wait->session = session;
    }
    CommitWait *wait = session->output.commit_wait;
    if (!wait->queue.length) {
        list_append(&sessions->commit_waits, &wait->link);
        deadline_set(&sessions->runtime->deadlines, &wait->deadline, COMMIT_WAIT_MOST_MS,
                     on_overdue);
    }
    *BUFFER_PUSH(&wait->queue, HeldMessage) =
        (HeldMessage){start, session->output.bytes.length, batch, player->id,
                      sessions->runtime->deadlines.now + COMMIT_WAIT_MOST_MS};
}

void commit_wait_forfeit(Sessions *sessions, int64_t player)
{
    LIST_EACH (&sessions->commit_waits, CommitWait, link, wait) {
        bool concerned = false;
        BUFFER_EACH (&wait->queue, HeldMessage, held)
            concerned |= held->player == player;
        if (!concerned)
            continue;
        BUFFER_EACH (&wait->queue, HeldMessage, held)
            held->due = 0;
        on_overdue(&wait->deadline);
    }
}

void commit_wait_release(Sessions *sessions)
{
    LIST_EACH (&sessions->commit_waits, CommitWait, link, wait) {
        const HeldMessage *queue = BUFFER_ITEMS(&wait->queue, HeldMessage);
        size_t count = 0;
        while (count < BUFFER_COUNT(&wait->queue, HeldMessage) &&
               queue[count].batch <= sessions->players->saver.committed)
            count++;
        if (count)
            release(wait, count);
    }
}

size_t commit_wait_sendable(const Output *output)
{
    const CommitWait *wait = output->commit_wait;
    return wait && wait->queue.length ? BUFFER_ITEMS(&wait->queue, HeldMessage)->start
                                      : output->bytes.length;
}

void commit_wait_sent(Output *output, size_t length)
{
    if (!output->commit_wait)
        return;
    BUFFER_EACH (&output->commit_wait->queue, HeldMessage, held) {
        held->start -= length;
        held->end -= length;
    }
}

void commit_wait_fini(Session *session)
{
    CommitWait *wait = session->output.commit_wait;
    if (!wait)
        return;
    deadline_cancel(&session->runtime->deadlines, &wait->deadline);
    list_exclude(&session->sessions->commit_waits, &wait->link);
    buffer_fini(&wait->queue);
    free(wait);
}
