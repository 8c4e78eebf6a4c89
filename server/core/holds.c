#include "server/core/holds.h"

#include <stdlib.h>

#include "server/core/output.h"
#include "server/core/player.h"

typedef struct {
    size_t start, end; // of the message in the output
    int64_t batch, account;
    uint64_t due;
} Hold;

struct Holds {
    Link link;
    Session *session;
    Deadline deadline;
    Buffer queue; // Hold, oldest first
};

static void on_overdue(Deadline *deadline);

// Drops the first `count` holds.
static void release(Holds *holds, size_t count)
{
    Arcade *arcade = holds->session->arcade;
    buffer_splice(&holds->queue, 0, count * sizeof(Hold), NULL, 0);
    if (holds->queue.length) {
        uint64_t due = BUFFER_ITEMS(&holds->queue, Hold)->due, now = arcade->deadlines.now;
        deadline_set(&arcade->deadlines, &holds->deadline, due - MIN(due, now), on_overdue);
    } else {
        deadline_cancel(&arcade->deadlines, &holds->deadline);
        list_exclude(&arcade->holding, &holds->link);
    }
    session_wake(holds->session);
}

static void on_overdue(Deadline *deadline)
{
    Holds *holds = CONTAINER_OF(deadline, Holds, deadline);
    Session *session = holds->session;
    Buffer mark = {0};
    size_t from_end = session->codec->mark_unsaved(session, &mark), count = 0, inserted = 0;
    BUFFER_EACH (&holds->queue, Hold, hold) {
        hold->start += inserted;
        hold->end += inserted;
        if (hold->due <= session->arcade->deadlines.now) {
            output_insert(session, hold->end - from_end, hold->end, &mark);
            inserted += mark.length;
            count++;
        }
    }
    buffer_fini(&mark);
    release(holds, count);
}

void holds_add(Session *session, size_t start, const Player *player)
{
    Arcade *arcade = session->arcade;
    int64_t batch = player ? saver_await(player) : 0;
    if (!batch)
        return;
    if (!session->holds) {
        session->holds = memory_zeroed(sizeof *session->holds);
        session->holds->session = session;
    }
    Holds *holds = session->holds;
    if (!holds->queue.length) {
        list_append(&arcade->holding, &holds->link);
        deadline_set(&arcade->deadlines, &holds->deadline, HOLD_MOST_MS, on_overdue);
    }
    *BUFFER_PUSH(&holds->queue, Hold) =
        (Hold){start, session->output.length, batch, player->registration->id,
               arcade->deadlines.now + HOLD_MOST_MS};
}

void holds_forfeit(Arcade *arcade, int64_t account)
{
    LIST_EACH (&arcade->holding, Holds, link, holds) {
        bool concerned = false;
        BUFFER_EACH (&holds->queue, Hold, hold)
            concerned |= hold->account == account;
        if (!concerned)
            continue;
        BUFFER_EACH (&holds->queue, Hold, hold)
            hold->due = 0;
        on_overdue(&holds->deadline);
    }
}

void holds_release(Arcade *arcade)
{
    LIST_EACH (&arcade->holding, Holds, link, holds) {
        const Hold *queue = BUFFER_ITEMS(&holds->queue, Hold);
        size_t count = 0;
        while (count < BUFFER_COUNT(&holds->queue, Hold) &&
               queue[count].batch <= arcade->saver.committed)
            count++;
        if (count)
            release(holds, count);
    }
}

size_t holds_sendable(const Session *session)
{
    const Holds *holds = session->holds;
    return holds && holds->queue.length ? BUFFER_ITEMS(&holds->queue, Hold)->start
                                        : session->output.length;
}

void holds_sent(Session *session, size_t length)
{
    if (!session->holds)
        return;
    BUFFER_EACH (&session->holds->queue, Hold, hold) {
        hold->start -= length;
        hold->end -= length;
    }
}

void holds_fini(Session *session)
{
    Holds *holds = session->holds;
    if (!holds)
        return;
    deadline_cancel(&session->arcade->deadlines, &holds->deadline);
    list_exclude(&session->arcade->holding, &holds->link);
    buffer_fini(&holds->queue);
    free(holds);
}
