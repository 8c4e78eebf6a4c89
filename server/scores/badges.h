// A badge is a counter that has reached a goal, so nothing about it is stored.
#pragma once

#include "server/scores/counters.h"

enum { BADGES_MOST = 64 };

typedef uint64_t BadgeSet; // a bit for each

typedef struct {
    char name[32], counter_name[64];
    int32_t goal;
    const Counter *counter;
} Badge;

typedef struct {
    DataTable table; // Badge
    BadgeSet of_game[GAME_MOST];
} Badges;

typedef struct {
    const char *name, *game;
    int64_t value, goal;
    bool earned, at_most;
    int32_t column;
} BadgeView;

typedef struct {
    BadgeView items[BADGES_MOST];
    size_t count;
} BadgeViews;

extern const DataFile badges_file;
extern const Message badge_part;

void badges_prepare(Badges *badges, Report *report);
// Those of `among` that the counters have earned.
BadgeSet badges_earned(const Badges *badges, const Counters *counters, BadgeSet among);
// A Span of BadgeView, in `views`.
Span badges_show(const Badges *badges, const Counters *counters, BadgeSet among, BadgeViews *views);
