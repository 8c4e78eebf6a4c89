#include "server/net/workers.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STACK_BYTES = 2 << 20, COMPLETIONS_NS = 300000 };

// Hashing leaves the loop a core of its own.
static int count_threads(Lane lane)
{
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : INT_MAX;
    return lane == LANE_HASH ? MAX(MIN(cores - 1, WORKERS_MOST_THREADS), 1) : 1;
}

// A rush of logins or hints must not slow play down. A hash gives way least, since it is long and
// cannot be cut up.
static void give_way(Lane lane)
{
    static const int niceness[LANES] = {
        [LANE_HASH] = 1, [LANE_THINK] = 13, [LANE_RENDER] = 13, [LANE_HANDSHAKE] = 13};
    id_t thread = (id_t)gettid();
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + niceness[lane]);
}

static void work(void *argument)
{
    WorkQueue *queue = argument;
    Workers *workers = queue->workers;
    give_way((Lane)(queue - workers->queues));
    uv_mutex_lock(&workers->mutex);
    while (!workers->stopping) {
        FairLink *next = fair_queue_take(&queue->waiting);
        if (!next) {
            uv_cond_wait(&queue->arrived, &workers->mutex);
            continue;
        }
        uv_mutex_unlock(&workers->mutex);
        job_run(CONTAINER_OF(next, Job, waiting));
        uv_mutex_lock(&workers->mutex);
        list_append(&workers->finished, &next->link);
        uv_mutex_unlock(&workers->mutex);
        uv_async_send(&workers->wake);
        uv_mutex_lock(&workers->mutex);
    }
    uv_mutex_unlock(&workers->mutex);
}

static Job *take_finished(Workers *workers)
{
    uv_mutex_lock(&workers->mutex);
    Job *job = LIST_ITEM(workers->finished.first, Job, waiting.link);
    if (job)
        list_remove(&workers->finished, &job->waiting.link);
    uv_mutex_unlock(&workers->mutex);
    return job;
}

static void on_finished(uv_async_t *wake)
{
    Workers *workers = CONTAINER_OF(wake, Workers, wake);
    *workers->now = uv_now(wake->loop);
    uint64_t end = uv_hrtime() + COMPLETIONS_NS;
    for (Job *job; (job = take_finished(workers));) {
        job_complete(job);
        if (uv_hrtime() >= end) { // the rest wait for the next pass
            uv_async_send(wake);
            return;
        }
    }
}

void workers_submit(Workers *workers, Job *job)
{
    WorkQueue *queue = &workers->queues[job->lane];
    uv_mutex_lock(&workers->mutex);
    fair_queue_add(&queue->waiting, &job->waiting, job->rank);
    uv_mutex_unlock(&workers->mutex);
    uv_cond_signal(&queue->arrived);
}

void workers_cancel(Workers *workers, Job *job)
{
    uv_mutex_lock(&workers->mutex);
    if (job->waiting.queued) {
        fair_queue_remove(&workers->queues[job->lane].waiting, &job->waiting);
        list_append(&workers->finished, &job->waiting.link);
    }
    uv_mutex_unlock(&workers->mutex);
    uv_async_send(&workers->wake);
}

static void require(int error)
{
    if (error) {
        fprintf(stderr, "oraksil: cannot start its threads: %s\n", uv_strerror(error));
        exit(EXIT_FAILURE);
    }
}

void workers_init(Workers *workers, uv_loop_t *loop, uint64_t *now)
{
    *workers = (Workers){.now = now};
    require(uv_mutex_init(&workers->mutex));
    require(uv_async_init(loop, &workers->wake, on_finished));
    for (int lane = 0; lane < LANES; lane++) {
        WorkQueue *queue = &workers->queues[lane];
        queue->workers = workers;
        require(uv_cond_init(&queue->arrived));
        queue->thread_count = count_threads(lane);
        for (int i = 0; i < queue->thread_count; i++)
            require(uv_thread_create_ex(
                &queue->threads[i], &(uv_thread_options_t){UV_THREAD_HAS_STACK_SIZE, STACK_BYTES},
                work, queue));
    }
}

void workers_fini(Workers *workers)
{
    uv_mutex_lock(&workers->mutex);
    workers->stopping = true;
    uv_mutex_unlock(&workers->mutex);
    for (int lane = 0; lane < LANES; lane++) {
        uv_cond_broadcast(&workers->queues[lane].arrived);
        for (int i = 0; i < workers->queues[lane].thread_count; i++)
            uv_thread_join(&workers->queues[lane].threads[i]);
        uv_cond_destroy(&workers->queues[lane].arrived);
    }
    uv_mutex_destroy(&workers->mutex);
    uv_close((uv_handle_t *)&workers->wake, NULL);
}
