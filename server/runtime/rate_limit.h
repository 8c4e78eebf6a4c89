// A token bucket: a burst at once, and then one at a steady pace.
#pragma once

#include "protocol/refusal.h"

// The time at which the bucket will be full again. Zero is full.
typedef uint64_t RateLimit;

typedef struct {
    const char *limit; // its name in a refusal
    int32_t burst;
    uint64_t pace_ms;
} Rate;

extern const Message refusal_too_fast;

bool rate_limit_permits(RateLimit limit, Rate rate, uint64_t now, Refusal *refusal);
// Spends one, if that is permitted.
bool rate_limit_take(RateLimit *limit, Rate rate, uint64_t now, Refusal *refusal);
void rate_limit_give_back(RateLimit *limit, Rate rate);
