// The threads that run jobs. Call these on the loop thread.
#pragma once

#include <uv.h>

#include "server/runtime/job.h"

enum { WORKERS_MOST_THREADS = 2 };

typedef struct Workers Workers;

typedef struct {
    Workers *workers;
    FairQueue waiting;
    uv_cond_t arrived;
    int thread_count;
    uv_thread_t threads[WORKERS_MOST_THREADS];
} WorkQueue;

struct Workers {
    uv_mutex_t mutex; // over the lists and `stopping`
    WorkQueue queues[LANES];
    List finished;
    bool stopping;
    uv_async_t wake;
    uint64_t *now;
};

// `now` is set to the loop's time before jobs complete.
void workers_init(Workers *workers, uv_loop_t *loop, uint64_t *now);
void workers_submit(Workers *workers, Job *job);
void workers_cancel(Workers *workers, Job *job);
// No job may be left. The loop must turn once more to close the handle.
void workers_fini(Workers *workers);
