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

FairLink *fair_queue_take(FairQueue *queue)
{
    if (!queue->count)
        return NULL;
    bool wants_oldest = ++queue->departures % OLDEST_EVERY == 0;
    FairLink *chosen = NULL;
    for (int rank = 0; rank < FAIR_QUEUE_RANKS && (wants_oldest || !chosen); rank++) {
        FairLink *first = LIST_ITEM(queue->ranks[rank].first, FairLink, link);
        // Ages are differences, so that the count of arrivals may wrap around.
        if (first &&
            (!chosen || queue->arrivals - first->arrival > queue->arrivals - chosen->arrival))
            chosen = first;
    }
    if (chosen)
        fair_queue_remove(queue, chosen);
    return chosen;
}
