// Slow work, handed to whoever hosts the core.
#pragma once

#include <stdint.h>

#include "common/list.h"

// Store jobs run one at a time, in order, and complete in that order.
typedef enum { LANE_STORE, LANE_HASH, LANE_THINK, LANES } Lane;

typedef struct Job Job;
struct Job {
    Link link;              // the host's
    void (*run)(Job *job);  // on another thread: it touches only the job and the store
    void (*done)(Job *job); // on the core's thread, exactly once, and never inside submit()
};

typedef struct {
    void *context;
    void (*submit)(void *context, Lane lane, Job *job);
    int64_t (*unix_time)(void *context);
} Host;
