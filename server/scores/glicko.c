#include "server/scores/glicko.h"

#include <math.h>

static const double scale = 173.7178, tau = 0.5, tolerance = 1e-6;

typedef struct {
    double improvement, spread, log_variance; // delta squared; phi squared plus v; ln sigma squared
} Period;

static double slope(const Period *period, double x)
{
    double total = period->spread + exp(x);
    return exp(x) * (period->improvement - total) / (2 * total * total) -
           (x - period->log_variance) / (tau * tau);
}

// The root of slope(), by the Illinois method.
static double next_volatility(const Period *period)
{
    double a = period->log_variance, b = a - tau;
    if (period->improvement > period->spread)
        b = log(period->improvement - period->spread);
    else
        while (slope(period, b) < 0)
            b -= tau;
    double at_a = slope(period, a), at_b = slope(period, b);
    while (fabs(b - a) > tolerance) {
        double c = a + (a - b) * at_a / (at_b - at_a), at_c = slope(period, c);
        a = at_c * at_b <= 0 ? b : a;
        at_a = at_c * at_b <= 0 ? at_b : at_a / 2;
        b = c;
        at_b = at_c;
    }
    return exp(a / 2);
}

Glicko glicko_update(Glicko player, const GlickoResult *results, size_t count)
{
    double information = 0, surprise = 0;
    for (const GlickoResult *result = results; result < results + count; result++) {
        double weight = 1 / sqrt(1 + 3 * pow(result->opponent.deviation / scale / M_PI, 2));
        double expected =
            1 / (1 + exp(-weight * (player.rating - result->opponent.rating) / scale));
        information += weight * weight * expected * (1 - expected);
        surprise += weight * (result->score - expected);
    }
    double variance = pow(player.deviation / scale, 2);
    double volatility = next_volatility(&(Period){
        pow(surprise / information, 2), variance + 1 / information, 2 * log(player.volatility)});
    variance = 1 / (1 / (variance + volatility * volatility) + information);
    return (Glicko){player.rating + scale * variance * surprise, scale * sqrt(variance),
                    volatility};
}

Glicko glicko_rest(Glicko player, double periods)
{
    double grown = sqrt(pow(player.deviation, 2) + periods * pow(player.volatility * scale, 2));
    player.deviation = fmin(grown, GLICKO_NEWCOMER.deviation);
    return player;
}
