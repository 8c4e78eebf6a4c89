// What the server counts about itself, for metrics.
#pragma once

#include <stdint.h>

#include "common/buffer.h"

#define METER_BOUNDS_MS 1, 2, 5, 10, 25, 50, 100, 250, 1000, 5000
enum { METER_BUCKETS = 11 };

typedef struct {
    uint64_t counts[METER_BUCKETS]; // the last is for all that is longer
    uint64_t sum_ms;
} Histogram;

typedef struct {
    const char *code;
    uint64_t count;
} RefusalCount;

// Zeroed is new.
typedef struct {
    uint64_t requests, flush_failures;
    Buffer refusals; // RefusalCount
    Histogram loop_delay, flush_delay;
} Meter;

void meter_time(Histogram *histogram, uint64_t milliseconds);
// `code` is a literal.
void meter_refusal(Meter *meter, const char *code);
