#include "server/runtime/job.h"

#include <stdlib.h>

#include "server/runtime/runtime.h"

enum { SLICE_NS = 2000000, SLOW_TO_FREE = 1 << 20 };

typedef struct {
    Job job;
    Buffer buffer;
} Discard;

void job_submit(Runtime *runtime, Job *job, Lane lane, Quota *quota)
{
    job->runtime = runtime;
    job->lane = lane;
    job->content = runtime->content;
    job->reloaded = runtime->reloaded;
    if (job->reloaded)
        job->reloaded->users++;
    if (quota) {
        job->rank += 1 + quota_rank(quota, lane);
        job->quota = quota_hold(quota);
        quota->jobs[lane]++;
    }
    runtime->jobs[lane]++;
    runtime->host.submit(runtime->host.context, job);
}

void job_cancel(Job *job)
{
    job->runtime->host.cancel(job->runtime->host.context, job);
}

bool job_has_time(const Job *job)
{
    return runtime_nanoseconds(job->runtime) - job->began_ns < SLICE_NS;
}

void job_run(Job *job)
{
    job->began_ns = runtime_nanoseconds(job->runtime);
    job->run(job);
    job->took_ns = runtime_nanoseconds(job->runtime) - job->began_ns;
}

// `done` may free the job, or submit it again.
void job_complete(Job *job)
{
    Runtime *runtime = job->runtime;
    Quota *quota = job->quota;
    Content *reloaded = job->reloaded;
    runtime->jobs[job->lane]--;
    if (quota) {
        quota->jobs[job->lane]--;
        quota_spend(quota, job->lane, job->took_ns);
    }
    uint64_t began = runtime_nanoseconds(runtime);
    job->done(job);
    if (quota) {
        quota_spend(quota, QUOTA_LOOP, runtime_nanoseconds(runtime) - began);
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

void job_discard(Runtime *runtime, Buffer *buffer)
{
    if (buffer->capacity < SLOW_TO_FREE) {
        buffer_fini(buffer);
        return;
    }
    Discard *discard = memory_copy(&(Discard){{free_buffer, on_freed}, *buffer}, sizeof *discard);
    *buffer = (Buffer){0};
    job_submit(runtime, &discard->job, LANE_RENDER, NULL);
}
