#include "server/commands/records/stats.h"

#include <math.h>

#include "server/commands/records/records.h"
#include "server/scores/ranking.h"
#include "server/session/find_account.h"

typedef struct {
    const char *text;
} OneWord;

typedef struct {
    FindAccount search;
    Counters counters;
} StatsTask;

typedef struct {
    const char *game;
    Span badges;
} BadgePage;

static const Message standing_part = {
    PART(StandingView, FIELD(StandingView, game, AS_STRING),
         FIELD(StandingView, score, AS_INT, .optional = true, .initial = NO_SCORE),
         FIELD(StandingView, ranked_matches, AS_INT), FIELD(StandingView, daily_played, AS_INT),
         FIELD(StandingView, daily_streak, AS_INT), FIELD(StandingView, daily_best_streak, AS_INT),
         FIELD(StandingView, daily_today, AS_BOOL, .optional = true),
         FIELD(StandingView, together_played, AS_INT), FIELD(StandingView, together_won, AS_INT),
         FIELD(StandingView, rating, AS_INT, .optional = true),
         FIELD(StandingView, rating_deviation, AS_INT, .optional = true),
         FIELD(StandingView, provisional, AS_BOOL, .optional = true))};

const Message stats_page = {
    MESSAGE("stats", "reply.stats", StatsPage, FIELD(StatsPage, name, AS_STRING, .optional = true),
            FIELD(StatsPage, bot, AS_BOOL, .optional = true), FIELD(StatsPage, stats, AS_MAP),
            FIELD(StatsPage, standings, AS_ARRAY(standing_part, StatsPage, standing_count)),
            FIELD(StatsPage, badges, AS_LIST(badge_part)),
            FIELD(StatsPage, nearest, AS_LIST(badge_part), .screen_only = true),
            FIELD(StatsPage, earned, AS_INT, .screen_only = true),
            FIELD(StatsPage, badge_count, AS_INT, .screen_only = true))};

static const Message badge_page = {MESSAGE("badges", "reply.badges", BadgePage,
                                           FIELD(BadgePage, game, AS_STRING, .optional = true),
                                           FIELD(BadgePage, badges, AS_LIST(badge_part)))};

static double progress(const BadgeView *badge)
{
    double value = (double)badge->value, goal = (double)badge->goal;
    return !badge->at_most ? value / goal : badge->value ? goal / value : 0;
}

static BadgeSet nearest_unearned(const BadgeViews *views)
{
    BadgeSet chosen = 0;
    for (int round = 0; round < STATS_NEAREST_BADGES; round++) {
        const BadgeView *best = NULL;
        for (const BadgeView *badge = views->items; badge < views->items + views->count; badge++)
            if (!badge->earned && !(chosen >> (badge - views->items) & 1) &&
                (!best || progress(badge) > progress(best)))
                best = badge;
        chosen |= best ? (BadgeSet)1 << (best - views->items) : 0;
    }
    return chosen;
}

void stats_fill(StatsPage *page, const Runtime *runtime, const char *name, bool bot,
                const Counters *counters)
{
    int32_t today = runtime_today(runtime);
    for (int i = 0; i < (int)game_count; i++) {
        const Game *game = games[i];
        page->values[i] = (Value){game->stats, counters_read_own(counters, i)};
        if (game->report) {
            game->report(page->values[i].object, memset(&page->reports[i], 0, game->stats->size));
            page->values[i].object = &page->reports[i];
        }
        const Standing *standing = counters_read_standing(counters, i);
        Glicko rating = rating_glicko(&standing->rating, today);
        page->standings[i] = (StandingView){
            .game = game->name,
            .score = ranking_score(standing, BOARD_SOLO, today),
            .ranked_matches = standing->ranked.played,
            .daily_played = standing->daily.played,
            .daily_streak = daily_streak(&standing->daily, today),
            .daily_best_streak = standing->daily.best_streak,
            .daily_today = standing->daily.day == today,
            .provisional = standing->rating.played && rating_is_provisional(&standing->rating),
            .together_played = standing->together.played,
            .together_won = standing->together.won,
            .rating = standing->rating.played ? lround(rating.rating) : 0,
            .rating_deviation = standing->rating.played ? lround(rating.deviation) : 0,
        };
    }
    const Badges *badges = &runtime->content->badges;
    page->name = name;
    page->bot = bot;
    page->stats = (Span){page->values, game_count};
    page->standing_count = (int32_t)game_count;
    page->badges = badges_show(badges, counters, ~(BadgeSet)0, &page->badge_views);
    page->nearest =
        badges_show(badges, counters, nearest_unearned(&page->badge_views), &page->nearest_views);
    page->earned = __builtin_popcountll(badges_earned(badges, counters, ~(BadgeSet)0));
    page->badge_count = (int32_t)page->badges.count;
}

static void show(Session *session, const char *name, bool bot, const Counters *counters)
{
    StatsPage page;
    stats_fill(&page, session->runtime, name, bot, counters);
    session_reply(session, &stats_page, &page);
}

static void read_counters(Task *task)
{
    StatsTask *stats_task = (StatsTask *)task;
    task->status = counters_load(&stats_task->counters, task->store, stats_task->search.account.id);
}

static void on_read(Task *task)
{
    StatsTask *stats_task = (StatsTask *)task;
    const Player *present =
        player_find_account(task->sessions->players, stats_task->search.account.id);
    show(task->session, stats_task->search.account.name, stats_task->search.account.bot,
         present ? &present->counters : &stats_task->counters);
}

static void stats_task_fini(Task *task)
{
    counters_fini(&((StatsTask *)task)->counters);
}

static void run_stats(Session *session, const void *request)
{
    const char *name = ((const OneWord *)request)->text;
    if (!name && saver_is_refreshing(session->player)) // which waits for that
        name = player_name(session->player);
    if (name)
        find_account_run(task_create(session, sizeof(StatsTask), stats_task_fini), name,
                         read_counters, on_read);
    else
        show(session, player_name(session->player), player_is_bot(session->player),
             &session->player->counters);
}

static void run_badges(Session *session, const void *request)
{
    const Badges *badges = &session->runtime->content->badges;
    const char *name = ((const OneWord *)request)->text;
    int game = name ? command_find_game(session, name) : 0;
    BadgeViews views;
    if (game >= 0)
        session_reply(
            session, &badge_page,
            &(BadgePage){name ? games[game]->name : NULL,
                         badges_show(badges, &session->player->counters,
                                     name ? badges->of_game[game] : ~(BadgeSet)0, &views)});
}

const Command command_stats = {
    .request =
        REQUEST("stats", OneWord, FIELD_NAMED("name", OneWord, text, AS_STRING, .optional = true)),
    .topic = TOPIC_RECORDS,
    .verbatim = true,
    .run = run_stats,
    .sends = MESSAGES(&stats_page, &refusal_no_player),
};

const Command command_badges = {
    .request =
        REQUEST("badges", OneWord, FIELD_NAMED("game", OneWord, text, AS_STRING, .optional = true)),
    .topic = TOPIC_RECORDS,
    .run = run_badges,
    .sends = MESSAGES(&badge_page),
};
