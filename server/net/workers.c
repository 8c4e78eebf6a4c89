#include "server/net/workers.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

// Hashing leaves the loop a core of its own.
static int count_threads(Lane lane)
{
    int cores = (int)uv_available_parallelism();
    return lane == LANE_HASH ? MAX(MIN(cores - 1, WORKERS_MOST_THREADS), 1) : 1;
}

static void work(void *argument)
{
    enum { BACKGROUND_NICENESS = 10 };
    WorkQueue *queue = argument;
    Workers *workers = queue->workers;
    if (queue != &workers->queues[LANE_STORE] &&
        queue != &workers->queues[LANE_POST]) // a rush of logins or hints must not slow play down
        setpriority(PRIO_PROCESS, (id_t)gettid(), BACKGROUND_NICENESS);
    uv_mutex_lock(&workers->mutex);
    while (!workers->stopping) {
        List *jobs = queue->urgent.count ? &queue->urgent : &queue->waiting;
        Job *job = LIST_ITEM(jobs->first, Job, link);
        if (!job) {
            uv_cond_wait(&queue->arrived, &workers->mutex);
            continue;
        }
        list_remove(jobs, &job->link);
        uv_mutex_unlock(&workers->mutex);
        job->run(job);
        uv_mutex_lock(&workers->mutex);
        list_append(&workers->finished, &job->link);
        uv_mutex_unlock(&workers->mutex);
        uv_async_send(&workers->wake);
        uv_mutex_lock(&workers->mutex);
    }
    uv_mutex_unlock(&workers->mutex);
}

static void on_finished(uv_async_t *wake)
{
    Workers *workers = CONTAINER_OF(wake, Workers, wake);
    uv_mutex_lock(&workers->mutex);
    List finished = workers->finished;
    workers->finished = (List){0};
    uv_mutex_unlock(&workers->mutex);
    *workers->now = uv_now(wake->loop);
    LIST_EACH (&finished, Job, link, job)
        job->done(job);
}

void workers_submit(Workers *workers, Lane lane, Job *job)
{
    WorkQueue *queue = &workers->queues[lane];
    uv_mutex_lock(&workers->mutex);
    list_append(job->urgent ? &queue->urgent : &queue->waiting, &job->link);
    uv_mutex_unlock(&workers->mutex);
    uv_cond_signal(&queue->arrived);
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
            require(uv_thread_create(&queue->threads[i], work, queue));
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
