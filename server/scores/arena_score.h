// What a batch of arena matches says about its player.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { ARENA_BATCH = 200 };

typedef struct {
    int64_t matches, wins;
    int64_t sum, squares; // of the wins' measures
} ArenaSample;

typedef struct {
    double value, low, high;
    bool has_interval;
} Interval;

void arena_sample_add(ArenaSample *sample, bool won, int32_t measure);
// The wins' mean measure, with its 95% interval if there are enough of them and they differ.
Interval arena_sample_mean(const ArenaSample *sample);
// Wilson's interval for a share between 0 and 1, `z` standard errors wide on each side.
Interval wilson_interval(double share, int64_t count, double z);
