#include "common/fair_queue.h"

#include <sys/param.h>

enum { OLDEST_EVERY = 8 };

void fair_queue_add(FairQueue *queue, FairLink *item, int rank)
{
    item->rank = (uint8_t)MIN(rank, FAIR_QUEUE_RANKS - 1);
    item->arrival = queue->arrivals++;
    item->queued = true;
    list_append(&queue->ranks[item->rank], &item->link);
    queue->count++;
}

void fair_queue_remove(FairQueue *queue, FairLink *item)
{
    if (!item->queued)
        return;
    item->queued = false;
    list_remove(&queue->ranks[item->rank], &item->link);
    queue->count--;
}

static FairLink *oldest_of(const FairQueue *queue)
{
    FairLink *oldest = NULL;
    for (int rank = 0; rank < FAIR_QUEUE_RANKS; rank++) {
        FairLink *first = LIST_ITEM(queue->ranks[rank].first, FairLink, link);
        // Ages are differences, so that the count of arrivals may wrap around.
        if (first &&
            (!oldest || queue->arrivals - first->arrival > queue->arrivals - oldest->arrival))
            oldest = first;
    }
    return oldest;
}

FairLink *fair_queue_take(FairQueue *queue)
{
    if (!queue->count)
        return NULL;
    const List *best = queue->ranks;
    while (!best->count)
        best++;
    FairLink *chosen = LIST_ITEM(best->first, FairLink, link);
    // One that is alone at the best rank may put the oldest off once more.
    if (++queue->since_oldest >= OLDEST_EVERY + (best->count == 1)) {
        queue->since_oldest = 0;
        chosen = oldest_of(queue);
    }
    fair_queue_remove(queue, chosen);
    return chosen;
}
