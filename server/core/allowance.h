// So many of something at once, and then one at a steady pace.
#pragma once

#include "protocol/refusal.h"

// When it will be whole again. Zero is whole.
typedef uint64_t Allowance;

typedef struct {
    const char *limit; // its name in a refusal
    int32_t burst;
    uint64_t pace_ms;
} Rate;

extern const Message refusal_too_fast;

bool allowance_permits(Allowance allowance, Rate rate, uint64_t now, Refusal *refusal);
// Spends one, if that is permitted.
bool allowance_take(Allowance *allowance, Rate rate, uint64_t now, Refusal *refusal);
void allowance_give_back(Allowance *allowance, Rate rate);
