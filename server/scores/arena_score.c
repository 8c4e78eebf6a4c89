#include "server/scores/arena_score.h"

#include <math.h>

enum { FEWEST_FOR_AN_INTERVAL = 10 };

void arena_sample_add(ArenaSample *sample, bool won, int32_t measure)
{
    sample->matches++;
    if (!won)
        return;
    sample->wins++;
    sample->sum += measure;
    sample->squares += (int64_t)measure * measure;
}

Interval arena_sample_mean(const ArenaSample *sample)
{
    double n = (double)sample->wins, mean = sample->wins ? (double)sample->sum / n : 0;
    int64_t spread = sample->squares * sample->wins - sample->sum * sample->sum;
    if (sample->wins < FEWEST_FOR_AN_INTERVAL || spread <= 0)
        return (Interval){mean};
    // The first terms of the series for the 97.5th percentile of Student's t.
    double t = 1.96 + 2.373 / (n - 1) + 2.823 / pow(n - 1, 2);
    double margin = t * sqrt((double)spread / (n - 1)) / n;
    return (Interval){mean, mean - margin, mean + margin, true};
}

Interval wilson_interval(double share, int64_t count, double z)
{
    if (!count)
        return (Interval){0};
    double n = (double)count, middle = share + z * z / (2 * n), scale = 1 + z * z / n;
    double margin = z * sqrt(share * (1 - share) / n + z * z / (4 * n * n));
    return (Interval){share, fmax((middle - margin) / scale, 0), fmin((middle + margin) / scale, 1),
                      true};
}
