#include "server/core/allowance.h"

const Message refusal_too_fast = {REFUSAL("rate_limited", "error.too_fast")};

bool allowance_permits(Allowance allowance, Rate rate, uint64_t now, Refusal *refusal)
{
    uint64_t latest = now + (uint64_t)(rate.burst - 1) * rate.pace_ms;
    if (allowance <= latest)
        return true;
    *refusal = (Refusal){.kind = &refusal_too_fast,
                         .limit = rate.limit,
                         .retry_after_ms = (int32_t)(allowance - latest)};
    return false;
}

bool allowance_take(Allowance *allowance, Rate rate, uint64_t now, Refusal *refusal)
{
    if (!allowance_permits(*allowance, rate, now, refusal))
        return false;
    *allowance = MAX(*allowance, now) + rate.pace_ms;
    return true;
}

void allowance_give_back(Allowance *allowance, Rate rate)
{
    *allowance -= MIN(*allowance, rate.pace_ms);
}
