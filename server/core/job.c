#include "server/core/job.h"

#include <stdlib.h>

#include "server/core/arcade.h"

enum { SLICE_NS = 2000000, SLOW_TO_FREE = 1 << 20 };

typedef struct {
    Job job;
    Buffer buffer;
} Discard;

void job_submit(Arcade *arcade, Job *job, Lane lane, Quota *quota)
{
    job->arcade = arcade;
    job->lane = lane;
    job->content = arcade->content;
    job->reloaded = arcade->reloaded;
    if (job->reloaded)
        job->reloaded->users++;
    if (quota) {
        job->rank += 1 + quota_rank(quota, lane);
        job->quota = quota_hold(quota);
        quota->jobs[lane]++;
    }
    arcade->jobs[lane]++;
    arcade->host.submit(arcade->host.context, job);
}

void job_cancel(Job *job)
{
    job->arcade->host.cancel(job->arcade->host.context, job);
}

bool job_has_time(const Job *job)
{
    return arcade_nanoseconds(job->arcade) - job->began_ns < SLICE_NS;
}

void job_run(Job *job)
{
    job->began_ns = arcade_nanoseconds(job->arcade);
    job->run(job);
    job->took_ns = arcade_nanoseconds(job->arcade) - job->began_ns;
}

// `done` may free the job, or submit it again.
void job_complete(Job *job)
{
    Arcade *arcade = job->arcade;
    Quota *quota = job->quota;
    Content *reloaded = job->reloaded;
    arcade->jobs[job->lane]--;
    if (quota) {
        quota->jobs[job->lane]--;
        quota_spend(quota, job->lane, job->took_ns);
    }
    uint64_t began = arcade_nanoseconds(arcade);
    job->done(job);
    if (quota) {
        quota_spend(quota, QUOTA_LOOP, arcade_nanoseconds(arcade) - began);
        quota_release(quota);
    }
    if (reloaded)
        content_release(reloaded);
}

static void free_buffer(Job *job)
{
    buffer_fini(&CONTAINER_OF(job, Discard, job)->buffer);
}

static void on_freed(Job *job)
{
    free(CONTAINER_OF(job, Discard, job));
}

void job_discard(Arcade *arcade, Buffer *buffer)
{
    if (buffer->capacity < SLOW_TO_FREE) {
        buffer_fini(buffer);
        return;
    }
    Discard *discard = memory_copy(&(Discard){{free_buffer, on_freed}, *buffer}, sizeof *discard);
    *buffer = (Buffer){0};
    job_submit(arcade, &discard->job, LANE_RENDER, NULL);
}
