// A player's achievements, as `stats` and `export` show them.
#pragma once

#include "server/runtime/runtime.h"

enum { STATS_NEAREST_BADGES = 3 };

typedef struct {
    const char *game;
    int64_t score, ranked_matches, daily_played, daily_streak, daily_best_streak;
    int64_t together_played, together_won, rating, rating_deviation;
    bool daily_today, provisional;
} StandingView;

// It points into itself: fill it where it stands.
typedef struct {
    const char *name;
    bool bot;
    Span stats, badges, nearest;
    int32_t earned, badge_count, standing_count;
    StandingView standings[GAME_MOST];
    Value values[GAME_MOST];
    GameScratch reports[GAME_MOST];
    BadgeViews badge_views, nearest_views;
} StatsPage;

extern const Message stats_page;

void stats_fill(StatsPage *page, const Runtime *runtime, const char *name, bool bot,
                const Counters *counters);
