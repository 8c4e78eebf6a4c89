#include "server/scores/rating.h"

#include <math.h>
#include <stdlib.h>

enum { FORGIVEN_AFTER_SECONDS = 3600, FIRST_WAIT_SECONDS = 30, MOST_EXITS = 8 };

static const double million = 1e6;

Glicko rating_glicko(const Rating *rating, int32_t today)
{
    if (!rating->played)
        return GLICKO_NEWCOMER;
    return glicko_rest((Glicko){(double)rating->rating / million,
                                (double)rating->deviation / million,
                                (double)rating->volatility / million},
                       (double)MAX(today - rating->day, 0));
}

// One match is one rating period.
void rating_update(Rating *own, int64_t rival, Glicko rivals_rating, Status outcome, int32_t today)
{
    double score = outcome == STATUS_WON ? 1 : outcome == STATUS_DRAWN ? 0.5 : 0;
    Glicko next =
        glicko_update(rating_glicko(own, today), &(GlickoResult){rivals_rating, score}, 1);
    own->played++;
    own->rating = llround(next.rating * million);
    own->deviation = llround(next.deviation * million);
    own->volatility = llround(next.volatility * million);
    own->day = today;
    for (int i = 0; i < RATING_RIVALS_NEEDED; i++) {
        if (!own->rivals[i] || own->rivals[i] == rival) {
            own->rivals[i] = rival;
            return;
        }
    }
}

void early_exits_add(EarlyExits *exits, int64_t now)
{
    int64_t forgiven = labs(now - exits->last_at) / FORGIVEN_AFTER_SECONDS;
    *exits = (EarlyExits){MIN(MAX(exits->recent - forgiven, 0) + 1, MOST_EXITS), now};
}

// The first costs nothing, since a connection can drop. Each further one doubles the wait.
int64_t early_exits_wait(const EarlyExits *exits, int64_t now)
{
    if (exits->recent < 2 || now < exits->last_at)
        return 0;
    return MAX(exits->last_at + (FIRST_WAIT_SECONDS << (exits->recent - 2)) - now, 0);
}
