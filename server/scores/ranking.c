#include "server/scores/ranking.h"

#include <math.h>
#include <stdio.h>

const char *const board_kind_names[] = {"solo", "rating", "arena", NULL};

static const double million = 1e6;

Glicko ranking_glicko(const Rating *rating)
{
    if (!rating->played)
        return GLICKO_NEWCOMER;
    return (Glicko){(double)rating->rating / million, (double)rating->deviation / million,
                    (double)rating->volatility / million};
}

Rating ranking_rate(const Rating *own, const Rating *rival, Status outcome)
{
    double score = outcome == STATUS_WON ? 1 : outcome == STATUS_DRAWN ? 0.5 : 0;
    Glicko next =
        glicko_update(ranking_glicko(own), &(GlickoResult){ranking_glicko(rival), score}, 1);
    return (Rating){own->played + 1, llround(next.rating * million),
                    llround(next.deviation * million), llround(next.volatility * million)};
}

BoardName ranking_board_name(int game, BoardKind kind)
{
    BoardName name;
    snprintf(name.text, sizeof name.text, "%s.%s", games[game]->name, board_kind_names[kind]);
    return name;
}

// The lower end of Wilson's interval for the mean points of a started match, out of 1000. A few
// lucky matches leave it low, and more matches only bring it nearer to the player's true level.
static int64_t proven_level(const Ranked *ranked)
{
    const double z = 2;
    double n = (double)ranked->played, mean = MIN((double)ranked->points / GAME_MOST_POINTS / n, 1);
    double margin = z * sqrt(mean * (1 - mean) / n + z * z / (4 * n * n));
    return MAX(lround(1000 * (mean + z * z / (2 * n) - margin) / (1 + z * z / n)), 0);
}

int64_t ranking_score(const Standing *standing, BoardKind kind)
{
    if (kind == BOARD_ARENA)
        return standing->arena.ever.played >= ARENA_BATCH ? proven_level(&standing->arena.ever)
                                                          : NO_SCORE;
    // What the player is almost surely worth, so that one win tops nothing.
    if (kind == BOARD_RATING) {
        Glicko glicko = ranking_glicko(&standing->rating);
        return standing->rating.played ? MAX(lround(glicko.rating - 2 * glicko.deviation), 0)
                                       : NO_SCORE;
    }
    return standing->ranked.played > 0 ? proven_level(&standing->ranked) : NO_SCORE;
}

void ranking_diff(const Counters *counters, const Counters *saved, Buffer *changes)
{
    for (int game = 0; game < (int)game_count; game++) {
        for (int kind = 0; kind < BOARDS; kind++) {
            int64_t score = ranking_score(counters_read_standing(counters, game), kind);
            if (score != ranking_score(counters_read_standing(saved, game), kind))
                *BUFFER_PUSH(changes, ScoreChange) =
                    (ScoreChange){ranking_board_name(game, kind), score};
        }
    }
}
