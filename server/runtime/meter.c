#include "server/runtime/meter.h"

void meter_time(Histogram *histogram, uint64_t milliseconds)
{
    static const uint64_t bounds[METER_BUCKETS] = {METER_BOUNDS_MS, UINT64_MAX};
    size_t bucket = 0;
    while (milliseconds > bounds[bucket])
        bucket++;
    histogram->counts[bucket]++;
    histogram->sum_ms += milliseconds;
}

void meter_refusal(Meter *meter, const char *code)
{
    BUFFER_EACH (&meter->refusals, RefusalCount, counted) {
        if (memory_same_name(counted->code, code)) {
            counted->count++;
            return;
        }
    }
    *BUFFER_PUSH(&meter->refusals, RefusalCount) = (RefusalCount){code, 1};
}
