#include "common/deadline.h"

static Deadline **slot(const Deadlines *queue, size_t place)
{
    return &BUFFER_ITEMS(&queue->heap, Deadline *)[place - 1];
}

static size_t count(const Deadlines *queue)
{
    return BUFFER_COUNT(&queue->heap, Deadline *);
}

static void put(Deadlines *queue, size_t place, Deadline *deadline)
{
    *slot(queue, place) = deadline;
    deadline->place = place;
}

// Moves the hole at `place` up or down until `deadline` fits it.
static void settle(Deadlines *queue, size_t place, Deadline *deadline)
{
    for (; place > 1 && (*slot(queue, place / 2))->due > deadline->due; place /= 2)
        put(queue, place, *slot(queue, place / 2));
    for (size_t child; (child = place * 2) <= count(queue); place = child) {
        if (child < count(queue) && (*slot(queue, child + 1))->due < (*slot(queue, child))->due)
            child++;
        if ((*slot(queue, child))->due >= deadline->due)
            break;
        put(queue, place, *slot(queue, child));
    }
    put(queue, place, deadline);
}

void deadlines_fini(Deadlines *queue)
{
    buffer_fini(&queue->heap);
}

uint64_t deadlines_next(const Deadlines *queue)
{
    return count(queue) ? (*slot(queue, 1))->due : DEADLINE_NEVER;
}

bool deadlines_run_next(Deadlines *queue)
{
    if (deadlines_next(queue) > queue->now)
        return false;
    Deadline *deadline = *slot(queue, 1);
    deadline_cancel(queue, deadline);
    deadline->expire(deadline);
    return true;
}

void deadline_set(Deadlines *queue, Deadline *deadline, uint64_t delay, DeadlineFn *expire)
{
    deadline->expire = expire;
    deadline->due = queue->now + delay;
    if (!deadline_is_set(deadline)) {
        BUFFER_PUSH(&queue->heap, Deadline *);
        deadline->place = count(queue);
    }
    settle(queue, deadline->place, deadline);
}

void deadline_cancel(Deadlines *queue, Deadline *deadline)
{
    if (!deadline_is_set(deadline))
        return;
    Deadline *last = *slot(queue, count(queue));
    queue->heap.length -= sizeof(Deadline *);
    if (last != deadline)
        settle(queue, deadline->place, last);
    deadline->place = 0;
}
