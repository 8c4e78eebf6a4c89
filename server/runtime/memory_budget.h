// The one budget for all memory that clients can make the server hold. Growth that can be refused
// asks first. What grows without asking is taken back from whoever holds the most.
#pragma once

#include "common/deadline.h"
#include "protocol/refusal.h"
#include "server/runtime/quota.h"

enum { MEMORY_BUDGET_MAGNITUDES = 48 };

// The memory of one player, connection or task. Embedded in that.
typedef struct Charge {
    Link link;
    Quota *quota;
    size_t bytes;
    void (*evict)(struct Charge *charge); // ends its owner, soon if not at once
} Charge;

typedef struct {
    size_t limit, used;
    size_t unsaved;                        // finished matches that wait for the store
    List quotas[MEMORY_BUDGET_MAGNITUDES]; // by the magnitude of their bytes
    Quota nobody;                          // holds what is not yet a client's, or has been evicted
    Deadline reclaim, recovery;
    uint64_t evictions;
} MemoryBudget;

extern const Message refusal_memory;

void memory_budget_init(struct Runtime *runtime);

void charge_init(Charge *charge, Quota *quota, void (*evict)(Charge *charge));
void charge_move(Charge *charge, Quota *quota);
void charge_resize(Charge *charge, size_t bytes);
void charge_fini(Charge *charge);

static inline void charge_set(Charge *charge, size_t bytes)
{
    if (bytes != charge->bytes)
        charge_resize(charge, bytes);
}

// What one player may hold. An address may hold twice that.
size_t memory_budget_player_share(const struct Runtime *runtime);
bool memory_budget_is_overdrawn(const Quota *quota);
// With what waits for the store.
size_t memory_budget_used(const struct Runtime *runtime);
// Whether its address and the server have room for the charge to grow by so much.
bool memory_budget_permits(const Charge *charge, size_t extra, Refusal *refusal);
// Fills the refusal and returns false. `limit` is whose memory: "player", "address" or "server".
bool memory_budget_refuse(Refusal *refusal, const char *limit);
// After memory_take_shortage(): the system has less than the budget, which shrinks for a while.
void memory_budget_shrink(struct Runtime *runtime);
