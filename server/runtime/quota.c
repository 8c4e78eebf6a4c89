#include "server/runtime/quota.h"

#include <stdlib.h>
#include <sys/param.h>

#include "server/runtime/runtime.h"

enum { MS = 1000000, NEXT_TO_NONE_NS = 4 * MS, NEWCOMER_JOBS = 8 };

static const uint32_t usual_ns[QUOTA_CLOCKS] = {
    [LANE_STORE] = MS,  [LANE_HASH] = 50 * MS, [LANE_THINK] = MS,
    [LANE_RENDER] = MS, [LANE_HANDSHAKE] = MS, [QUOTA_LOOP] = MS};

static uint32_t seconds_now(const Runtime *runtime)
{
    return (uint32_t)(runtime->deadlines.now / 1000);
}

Quota *quota_open(Runtime *runtime, AddressEntry *address)
{
    if (address && address->quota)
        return quota_hold(address->quota);
    Quota *quota = memory_zeroed(sizeof *quota);
    *quota = (Quota){
        .runtime = runtime, .address = address, .users = 1, .halved_at = seconds_now(runtime)};
    if (!address)
        return quota;
    address_limits_hold(&runtime->addresses, address, quota);
    // A new address starts behind those who are known to be modest, so changing it gains nothing.
    for (int clock = 0; clock < QUOTA_CLOCKS; clock++)
        quota->spent_ns[clock] = NEWCOMER_JOBS * usual_ns[clock];
    return quota;
}

Quota *quota_hold(Quota *quota)
{
    quota->users++;
    return quota;
}

void quota_release(Quota *quota)
{
    if (--quota->users)
        return;
    if (quota->address)
        address_limits_release(&quota->runtime->addresses, quota->address);
    free(quota);
}

static void forget_the_past(Quota *quota)
{
    uint32_t seconds = seconds_now(quota->runtime) - quota->halved_at;
    if (!seconds)
        return;
    quota->halved_at += seconds;
    for (int clock = 0; clock < QUOTA_CLOCKS; clock++)
        quota->spent_ns[clock] = seconds < 32 ? quota->spent_ns[clock] >> seconds : 0;
}

void quota_spend(Quota *quota, int clock, uint64_t nanoseconds)
{
    forget_the_past(quota);
    if (clock == LANE_HASH) // all are alike, so a slow one says only that the machine is busy
        nanoseconds = MIN(nanoseconds, usual_ns[clock]);
    quota->spent_ns[clock] = (uint32_t)MIN(quota->spent_ns[clock] + nanoseconds, UINT32_MAX);
}

int quota_rank(Quota *quota, int clock)
{
    forget_the_past(quota);
    uint64_t waiting = clock < LANES ? (uint64_t)quota->jobs[clock] * usual_ns[clock] : 0;
    return quota_magnitude((quota->spent_ns[clock] + waiting) / NEXT_TO_NONE_NS);
}
