// A queue with priorities, in which even the lowest keeps moving. A zeroed one is empty.
#pragma once

#include <stdint.h>

#include "common/list.h"

enum { FAIR_QUEUE_RANKS = 24 };

// Embedded in what waits. A zeroed one is in no queue.
typedef struct {
    Link link;
    uint32_t arrival;
    uint8_t rank; // the lower, the sooner
    bool queued;
} FairLink;

typedef struct {
    List ranks[FAIR_QUEUE_RANKS];
    size_t count;
    uint32_t arrivals;
    int since_oldest;
} FairQueue;

// A rank past the last counts as the last.
void fair_queue_add(FairQueue *queue, FairLink *item, int rank);
// For an item that is either in this queue or in none.
void fair_queue_remove(FairQueue *queue, FairLink *item);
// The first of the best rank, but about every eighth time the one that has waited longest. NULL if
// the queue is empty.
FairLink *fair_queue_take(FairQueue *queue);
