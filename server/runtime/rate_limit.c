#include "server/runtime/rate_limit.h"

const Message refusal_too_fast = {REFUSAL("rate_limited", "error.too_fast")};

bool rate_limit_permits(RateLimit limit, Rate rate, uint64_t now, Refusal *refusal)
{
    uint64_t latest = now + (uint64_t)(rate.burst - 1) * rate.pace_ms;
    if (limit <= latest)
        return true;
    *refusal = (Refusal){.kind = &refusal_too_fast,
                         .limit = rate.limit,
                         .retry_after_ms = (int32_t)(limit - latest)};
    return false;
}

bool rate_limit_take(RateLimit *limit, Rate rate, uint64_t now, Refusal *refusal)
{
    if (!rate_limit_permits(*limit, rate, now, refusal))
        return false;
    *limit = MAX(*limit, now) + rate.pace_ms;
    return true;
}

void rate_limit_give_back(RateLimit *limit, Rate rate)
{
    *limit -= MIN(*limit, rate.pace_ms);
}
