#include "server/scores/badges.h"

#define ID_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_"

static const Message row = {
    PART(Badge, FIELD(Badge, name, AS_CHARS, .min = 1, .max = 31, .alphabet = ID_CHARACTERS),
         FIELD_NAMED("counter", Badge, counter_name, AS_CHARS, .min = 1, .max = 63,
                     .alphabet = ID_CHARACTERS "."),
         FIELD(Badge, goal, AS_INT_IN(1, 1000000000)))};

const Message badge_part = {PART(BadgeView, FIELD(BadgeView, name, AS_STRING),
                                 FIELD(BadgeView, game, AS_STRING), FIELD(BadgeView, value, AS_INT),
                                 FIELD(BadgeView, goal, AS_INT), FIELD(BadgeView, earned, AS_BOOL),
                                 FIELD(BadgeView, at_most, AS_BOOL, .optional = true),
                                 FIELD(BadgeView, column, AS_INT, .screen_only = true))};

static const char *check(const void *badge)
{
    const Counter *counter = counters_find(((const Badge *)badge)->counter_name);
    if (!counter)
        return "there is no such counter; data/README.md lists them";
    return counter->merge == MERGE_LATEST ? "that counter can fall again, and a badge is for good"
                                          : NULL;
}

const DataFile badges_file = {.name = "badges.csv", .row = &row, .check = check};

void badges_prepare(Badges *badges, Report *report)
{
    Badge *all = badges->table.rows;
    if (badges->table.count > BADGES_MOST) {
        report_fault(report, badges->table.path, 0, "more than %d badges", BADGES_MOST);
        return;
    }
    for (size_t i = 0; i < badges->table.count; i++) {
        all[i].counter = counters_find(all[i].counter_name);
        badges->of_game[all[i].counter->game] |= (BadgeSet)1 << i;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(all[earlier].name, all[i].name) == 0)
                report_fault(report, badges->table.path, 0, "two badges are named %s", all[i].name);
    }
}

static bool is_earned(const Badge *badge, int64_t value)
{
    return badge->counter->merge == MERGE_MIN ? value > 0 && value <= badge->goal
                                              : value >= badge->goal;
}

BadgeSet badges_earned(const Badges *badges, const Counters *counters, BadgeSet among)
{
    BadgeSet earned = 0;
    for (; among && (size_t)__builtin_ctzll(among) < badges->table.count; among &= among - 1) {
        const Badge *badge = (const Badge *)badges->table.rows + __builtin_ctzll(among);
        if (is_earned(badge, counters_get(counters, badge->counter)))
            earned |= among & -among;
    }
    return earned;
}

Span badges_show(const Badges *badges, const Counters *counters, BadgeSet among, BadgeViews *views)
{
    enum { COLUMNS = 2 };
    views->count = 0;
    for (; among && (size_t)__builtin_ctzll(among) < badges->table.count; among &= among - 1) {
        const Badge *badge = (const Badge *)badges->table.rows + __builtin_ctzll(among);
        int64_t value = counters_get(counters, badge->counter);
        views->items[views->count] = (BadgeView){
            .name = badge->name,
            .game = games[badge->counter->game]->name,
            .value = value,
            .goal = badge->goal,
            .earned = is_earned(badge, value),
            .at_most = badge->counter->merge == MERGE_MIN,
            .column = (int32_t)(views->count % COLUMNS),
        };
        views->count++;
    }
    return (Span){views->items, views->count};
}
