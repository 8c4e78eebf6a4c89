#include "server/runtime/memory_budget.h"

#include <sys/param.h>

#include "common/log.h"
#include "server/runtime/runtime.h"

enum {
    MODEST_BYTES = 64 << 10, // so little is not refused for what others at its address hold
    SMALLEST_LIMIT = 4 << 20,
    RECOVERY_MS = 30000,
};

const Message refusal_memory = {REFUSAL("memory_limit", "error.memory")};

static size_t configured_limit(const Runtime *runtime)
{
    return (size_t)runtime->limits.memory_mb << 20;
}

void memory_budget_init(Runtime *runtime)
{
    runtime->memory = (MemoryBudget){.limit = configured_limit(runtime),
                                     .nobody = {.runtime = runtime, .users = 1}};
}

size_t memory_budget_used(const Runtime *runtime)
{
    return runtime->memory.used + runtime->memory.unsaved;
}

size_t memory_budget_player_share(const Runtime *runtime)
{
    return runtime->memory.limit / 8;
}

static size_t address_share(const Runtime *runtime)
{
    return 2 * memory_budget_player_share(runtime);
}

bool memory_budget_is_overdrawn(const Quota *quota)
{
    return quota->bytes > address_share(quota->runtime);
}

// The magnitude of the largest quota, or 0 if none holds anything.
static int top_magnitude(const MemoryBudget *budget)
{
    int magnitude = MEMORY_BUDGET_MAGNITUDES - 1;
    while (magnitude && !budget->quotas[magnitude].count)
        magnitude--;
    return magnitude;
}

static bool is_exceeded(const Runtime *runtime)
{
    return memory_budget_used(runtime) - runtime->memory.nobody.bytes > runtime->memory.limit;
}

// One at a time, so that the loop goes on in between.
static void reclaim(Deadline *deadline)
{
    Runtime *runtime = CONTAINER_OF(deadline, Runtime, memory.reclaim);
    MemoryBudget *budget = &runtime->memory;
    Quota *quota = LIST_ITEM(budget->quotas[top_magnitude(budget)].first, Quota, sized);
    if (!quota || !is_exceeded(runtime))
        return;
    Charge *largest = LIST_ITEM(quota->charges.first, Charge, link);
    LIST_EACH (&quota->charges, Charge, link, charge)
        if (charge->bytes > largest->bytes)
            largest = charge;
    budget->evictions++;
    charge_move(largest, &budget->nobody);
    largest->evict(largest);
    deadline_set(&runtime->deadlines, deadline, 0, reclaim);
}

static void reclaim_if_exceeded(Runtime *runtime)
{
    if (is_exceeded(runtime) && !deadline_is_set(&runtime->memory.reclaim))
        deadline_set(&runtime->deadlines, &runtime->memory.reclaim, 0, reclaim);
}

void charge_resize(Charge *charge, size_t bytes)
{
    Quota *quota = charge->quota;
    MemoryBudget *budget = &quota->runtime->memory;
    int before = quota_magnitude(quota->bytes);
    quota->bytes += bytes - charge->bytes;
    budget->used += bytes - charge->bytes;
    charge->bytes = bytes;
    int after = quota_magnitude(quota->bytes);
    if (before != after && quota != &budget->nobody) {
        if (before)
            list_remove(&budget->quotas[before], &quota->sized);
        if (after)
            list_append(&budget->quotas[after], &quota->sized);
    }
    reclaim_if_exceeded(quota->runtime);
}

void charge_init(Charge *charge, Quota *quota, void (*evict)(Charge *charge))
{
    *charge = (Charge){.quota = quota_hold(quota), .evict = evict};
    list_append(&quota->charges, &charge->link);
}

void charge_fini(Charge *charge)
{
    charge_set(charge, 0);
    list_remove(&charge->quota->charges, &charge->link);
    quota_release(charge->quota);
}

void charge_move(Charge *charge, Quota *quota)
{
    if (quota == charge->quota)
        return;
    size_t bytes = charge->bytes;
    charge_fini(charge);
    charge_init(charge, quota, charge->evict);
    charge_set(charge, bytes);
}

bool memory_budget_refuse(Refusal *refusal, const char *limit)
{
    *refusal = (Refusal){.kind = &refusal_memory, .limit = limit};
    return false;
}

// Near the limit the largest are refused, and those with under half as much grow at their expense.
bool memory_budget_permits(const Charge *charge, size_t extra, Refusal *refusal)
{
    const Quota *quota = charge->quota;
    const Runtime *runtime = quota->runtime;
    if (charge->bytes + extra > MODEST_BYTES &&
        quota->bytes - charge->bytes > address_share(runtime))
        return memory_budget_refuse(refusal, "address");
    size_t wanted = memory_budget_used(runtime) + extra, eighth = runtime->memory.limit / 8;
    if (wanted <= 7 * eighth)
        return true;
    bool is_largest = quota_magnitude(quota->bytes + extra) + 1 >= top_magnitude(&runtime->memory);
    return (!is_largest && wanted <= 9 * eighth) || memory_budget_refuse(refusal, "server");
}

static void recover(Deadline *deadline)
{
    Runtime *runtime = CONTAINER_OF(deadline, Runtime, memory.recovery);
    if (memory_keep_reserve())
        runtime->memory.limit = configured_limit(runtime);
    else
        deadline_set(&runtime->deadlines, deadline, RECOVERY_MS, recover);
}

void memory_budget_shrink(Runtime *runtime)
{
    MemoryBudget *budget = &runtime->memory;
    // At first it is enough to refuse the largest. If the shortage goes on, some of them must go.
    size_t sixteenths = deadline_is_set(&budget->recovery) ? 12 : 17;
    size_t limit = memory_budget_used(runtime) / 16 * sixteenths;
    budget->limit = MIN(budget->limit, MAX(limit, SMALLEST_LIMIT));
    if (!deadline_is_set(&budget->recovery))
        log_error("memory_short", "the system refuses memory; clients get %zu MB for a while",
                  budget->limit >> 20);
    deadline_set(&runtime->deadlines, &budget->recovery, RECOVERY_MS, recover);
    reclaim_if_exceeded(runtime);
}
