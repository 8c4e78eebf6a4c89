#include "server/scores/ranking.h"

#include <math.h>
#include <stdio.h>

const char *const board_kind_names[] = {"solo", "rating", "arena", NULL};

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
    double mean = MIN((double)ranked->points / GAME_MOST_POINTS / (double)ranked->played, 1);
    return lround(1000 * wilson_interval(mean, ranked->played, 2).low);
}

// What the player is almost surely worth, so that one win tops nothing.
static int64_t proven_rating(const Rating *rating, int32_t today)
{
    Glicko glicko = rating_glicko(rating, today);
    return MAX(lround(glicko.rating - 2 * glicko.deviation), 0) -
           (rating_is_provisional(rating) ? PROVISIONAL_OFFSET : 0);
}

int64_t ranking_score(const Standing *standing, BoardKind kind, int32_t today)
{
    if (kind == BOARD_RATING)
        return standing->rating.played ? proven_rating(&standing->rating, today) : NO_SCORE;
    const Ranked *ranked = kind == BOARD_ARENA ? &standing->arena.ranked : &standing->ranked;
    return ranked->played > 0 ? proven_level(ranked) : NO_SCORE;
}

void ranking_diff(const Counters *counters, const Counters *saved, int32_t today, Buffer *changes)
{
    for (int game = 0; game < (int)game_count; game++) {
        for (int kind = 0; kind < BOARDS; kind++) {
            int64_t score = ranking_score(counters_read_standing(counters, game), kind, today);
            if (score != ranking_score(counters_read_standing(saved, game), kind, today))
                *BUFFER_PUSH(changes, ScoreChange) =
                    (ScoreChange){ranking_board_name(game, kind), score};
        }
    }
}
