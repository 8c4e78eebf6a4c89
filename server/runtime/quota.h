// What one client uses of the things that all share: the loop, the worker threads and memory. A
// client is an address, or one connection on this machine, where addresses tell nobody apart.
#pragma once

#include <stdint.h>

#include "common/list.h"

// But for hashing, the jobs of a lane run one at a time, and complete in the order that they ran.
typedef enum {
    LANE_STORE,
    LANE_HASH,
    LANE_THINK,
    LANE_RENDER,
    LANE_HANDSHAKE,
    LANE_BUS,
    LANES
} Lane;

// The loop's time is counted beside that of the lanes.
enum { QUOTA_LOOP = LANES, QUOTA_CLOCKS };

typedef struct Quota {
    struct Runtime *runtime;
    struct AddressEntry *address; // or NULL
    uint32_t users;

    uint32_t spent_ns[QUOTA_CLOCKS]; // halved each second
    uint32_t halved_at;              // in seconds
    uint16_t jobs[LANES];            // waiting or running
    uint64_t throttled_until;        // for throttle.c; an address has it in its AddressEntry

    // For memory_budget.c.
    size_t bytes;
    List charges;
    Link sized;

    List disconnected; // for reconnect_grace.c
} Quota;

// The address's quota, or with a NULL `address` a new one. Both of these need quota_release().
Quota *quota_open(struct Runtime *runtime, struct AddressEntry *address);
Quota *quota_hold(Quota *quota);
void quota_release(Quota *quota);

// `clock` is a Lane or QUOTA_LOOP.
void quota_spend(Quota *quota, int clock, uint64_t nanoseconds);
// Its place in a FairQueue: 0 if it has lately used next to none of that time, and one more for
// each doubling. Jobs that still wait count as usual ones.
int quota_rank(Quota *quota, int clock);

// 0 for 0, and one more for each doubling.
static inline int quota_magnitude(uint64_t amount)
{
    return amount ? 64 - __builtin_clzll(amount) : 0;
}
