#include "server/players/results.h"

#include "server/match/match_view.h"
#include "server/players/player_matches.h"
#include "server/scores/ranking.h"

// After a hint only a loss counts.
static void count_events(Player *player, const Match *match, size_t offset)
{
    if (!match->rules->tallied || match->mode == MODE_PRACTICE ||
        (match->hinted && match->status != STATUS_LOST))
        return;
    const Game *game = games[match->game];
    void *counters = counters_own(&player->counters, match->game);
    Buffer scratch = {0};
    Events events = match_events(match, match->seat, offset, &scratch);
    int focus = NO_SEAT;
    bool out = false;
    EVENT_EACH (events, event) {
        bool is_over = event->message == &event_over;
        bool counts = is_over || (!out && (!match->hinted || event->message == game->defeat));
        if (match_event_concerns(event, match->seat, &focus) && counts)
            game->tally(match->rules->state ? NULL : match->state, event, counters);
        out |=
            event->message == &event_placed && ((const Placed *)event->object)->seat == match->seat;
    }
    buffer_fini(&scratch);
}

int64_t results_arena_value(const Match *match)
{
    const Game *game = games[match->game];
    if (match->status != STATUS_WON)
        return game->arena.loss;
    return game->more_is_better ? 100 : MIN(match_measure(match, 0), game->arena.loss);
}

static void count_daily(Player *player, const Match *match, Daily *daily)
{
    const Game *game = games[match->game];
    // After its day the key is public, so a late finish says nothing.
    if (match->day != runtime_today(player->players->runtime))
        return;
    daily->finished = true;
    daily->won = match->status == STATUS_WON;
    daily->measure = daily->won || game->more_is_better ? match_measure(match, 0) : 0;
    *BUFFER_PUSH(&player->registration->pending.daily, DailyResult) =
        (DailyResult){match->day, game->name, daily->won, (int32_t)daily->measure, 1};
}

static void count_standing(Player *player, const Match *match, const Rating *rival)
{
    const Game *game = games[match->game];
    Standing *standing = counters_standing(&player->counters, match->game);
    if (match->seats > 1) {
        standing->together.played++;
        standing->together.won += match->status == STATUS_WON;
    }
    if (rival)
        standing->rating = ranking_rate(&standing->rating, rival, match->status);
    if (match->ranked && !match->hinted)
        standing->ranked.points += game->points(match->state, match->status);
    if (match->day)
        count_daily(player, match, &standing->daily);
    if (match->mode == MODE_ARENA) {
        sample_add(&standing->arena.finished, results_arena_value(match), 1);
        standing->arena.ever.points += game->points(match->state, match->status);
    }
}

void results_recount_badges(Player *player)
{
    const Runtime *runtime = player->players->runtime;
    player->badges = badges_earned(&runtime->content->badges, &player->counters, ~(BadgeSet)0);
    player->badges_as_of = runtime->reloads;
}

BadgeSet results_count(Player *player, Match *match, size_t offset, const Rating *rival)
{
    const Runtime *runtime = player->players->runtime;
    if (player->badges_as_of != runtime->reloads) // the bits may stand for other badges now
        results_recount_badges(player);
    count_events(player, match, offset);
    if (match->status == STATUS_PLAYING) {
        // A batch writes the whole state of each match that has changed.
        saver_add_bytes(player, match->events.length - offset +
                                    (offset == match->saved_events ? match->size : 0));
    } else {
        match->ended_at = runtime_time(runtime);
        if (player->registration || match->seats > 1) // a guest who plays alone has no standing
            count_standing(player, match, rival);
        if (player->registration)
            changes_add_finished(player, match);
    }
    player_keep_match(player, match);
    saver_touch(player);
    const Badges *badges = &runtime->content->badges;
    BadgeSet earned =
        badges_earned(badges, &player->counters, badges->of_game[match->game] & ~player->badges);
    player->badges |= earned;
    return earned;
}

void results_take_changes(Player *player, const char *changes, bool stored)
{
    if (!changes || !*changes)
        return;
    counters_apply(&player->counters, changes);
    if (!stored)
        saver_touch(player);
    else if (player->registration)
        counters_apply(&player->registration->saved, changes);
    results_recount_badges(player);
}
