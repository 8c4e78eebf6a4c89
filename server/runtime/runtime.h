// What every part needs from its surroundings: the clock, the threads, the store, the data files
// and the limits. It holds no player, session or room. One thread owns it.
#pragma once

#include "server/runtime/address_limits.h"
#include "server/runtime/job.h"
#include "server/runtime/limits.h"
#include "server/runtime/memory_budget.h"
#include "server/runtime/meter.h"

typedef struct Runtime {
    // Borrowed, and set by the creator.
    Host host;
    Store *store;
    const Content *content;
    const Language *language;
    Limits limits;

    Deadlines deadlines;
    KeySource keys;
    MemoryBudget memory;
    AddressLimits addresses;
    Meter meter;
    Content *reloaded; // owned: `content`, unless that is still the creator's
    uint16_t reloads;
    size_t jobs[LANES]; // waiting or running
    int64_t started_at;
    bool stopping;
} Runtime;

// In seconds since 1970.
static inline int64_t runtime_time(const Runtime *runtime)
{
    return runtime->host.unix_time(runtime->host.context);
}

// In days since 1970, in UTC.
static inline int32_t runtime_today(const Runtime *runtime)
{
    return (int32_t)(runtime_time(runtime) / SECONDS_A_DAY);
}

// The challenges of all earlier days have closed.
static inline int32_t runtime_first_open_day(const Runtime *runtime)
{
    return (int32_t)((runtime_time(runtime) - DAILY_EXTRA_SECONDS) / SECONDS_A_DAY);
}

static inline uint64_t runtime_nanoseconds(const Runtime *runtime)
{
    return runtime->host.nanoseconds(runtime->host.context);
}
