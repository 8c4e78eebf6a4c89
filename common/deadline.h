// Timers without a clock: the owner of the queue says what time it is, in milliseconds.
#pragma once

#include <stdbool.h>

#include "common/buffer.h"

typedef struct Deadline Deadline;
typedef void DeadlineFn(Deadline *deadline);

// Embedded in its owner, who cancels it before going away. A zeroed one is not set.
struct Deadline {
    DeadlineFn *expire;
    uint64_t due;
    size_t place; // in the heap, from 1
};

typedef struct {
    Buffer heap;
    uint64_t now;
} Deadlines;

#define DEADLINE_NEVER UINT64_MAX

void deadlines_fini(Deadlines *queue);
uint64_t deadlines_next(const Deadlines *queue);
// Runs the earliest that has come due by `now`. False if none has.
bool deadlines_run_next(Deadlines *queue);

void deadline_set(Deadlines *queue, Deadline *deadline, uint64_t delay, DeadlineFn *expire);
void deadline_cancel(Deadlines *queue, Deadline *deadline);

static inline bool deadline_is_set(const Deadline *deadline)
{
    return deadline->place != 0;
}
