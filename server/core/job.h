// Slow work, handed to whoever hosts the core.
#pragma once

#include <stdint.h>

#include "common/list.h"
#include "common/report.h"

struct Certificate;

// But for hashing, the jobs of a lane run one at a time, and complete in the order that they ran.
typedef enum { LANE_STORE, LANE_HASH, LANE_THINK, LANE_HANDSHAKE, LANE_POST, LANES } Lane;

typedef struct Job Job;
struct Job {
    Link link;              // the host's
    void (*run)(Job *job);  // on another thread: it touches only the job and the store
    void (*done)(Job *job); // on the core's thread, exactly once, and never inside submit()
    bool urgent;            // it goes ahead of the others that wait
};

typedef struct {
    void *context;
    void (*submit)(void *context, Lane lane, Job *job);
    int64_t (*unix_time)(void *context);
    // Optional. The first runs off the loop, and gives NULL if it has none or reports a fault. The
    // second takes what it gave, and either puts it in force or frees it.
    struct Certificate *(*load_certificate)(void *context, Report *report);
    void (*offer_certificate)(void *context, struct Certificate *certificate, bool accepted);
} Host;
