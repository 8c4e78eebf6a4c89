// Slow work, handed to the host's threads. Those who have lately used a lane least go first.
#pragma once

#include "common/fair_queue.h"
#include "common/report.h"
#include "server/content/content.h"
#include "server/runtime/quota.h"
#include "server/store/cluster_bus.h"

struct Certificate;

// Set `run`, `done` and perhaps `rank`, and leave the rest zeroed.
typedef struct Job Job;
struct Job {
    void (*run)(Job *job);  // on another thread: it touches only the job, the store and `content`
    void (*done)(Job *job); // on the loop, exactly once, and never inside job_submit()
    int rank;               // in the host's FairQueue; job_submit() adds that of the quota
    const Content *content; // lasts until `done` returns, though the runtime's be replaced

    FairLink waiting; // the host's
    Lane lane;
    struct Runtime *runtime;
    Quota *quota;
    Content *reloaded; // `content`, if the runtime owns it
    uint64_t began_ns, took_ns;
};

typedef struct {
    void *context;
    void (*submit)(void *context, Job *job);
    // Unless it has begun, the job completes without running.
    void (*cancel)(void *context, Job *job);
    int64_t (*unix_time)(void *context);
    uint64_t (*nanoseconds)(void *context); // for measuring work; any thread may call it
    // Joins the other nodes, and fills `round->nodes`. NULL without an error if there can be none.
    ClusterBus *(*open_bus)(void *context, BusRound *round, Buffer *error);
    // Optional. The first runs off the loop, and gives NULL if it has none or reports a fault. The
    // second takes what it gave, and either puts it in force or frees it.
    struct Certificate *(*load_certificate)(void *context, Report *report);
    void (*offer_certificate)(void *context, struct Certificate *certificate, bool accepted);
} Host;

// Without a quota it is the server's own work, which goes first.
void job_submit(struct Runtime *runtime, Job *job, Lane lane, Quota *quota);
void job_cancel(Job *job);
// For `run`. Long work stops when this is false, and goes on in another job, behind the others.
bool job_has_time(const Job *job);
// Frees the buffer, off the loop if it is so large that this takes time.
void job_discard(struct Runtime *runtime, Buffer *buffer);

// For the host: on the lane's thread, and then on the loop.
void job_run(Job *job);
void job_complete(Job *job);
