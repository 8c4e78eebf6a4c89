#include "server/players/results.h"

#include "server/players/player_matches.h"
#include "server/scores/tally.h"

void results_complete_arena_batch(Arena *arena)
{
    arena->finished.matches = ARENA_BATCH;
    arena->ranked = (Ranked){ARENA_BATCH, arena->points};
}

static void count_arena(const Match *match, Arena *arena)
{
    arena_sample_add(&arena->finished, match->status == STATUS_WON, match_measure(match, 0));
    arena->points += games[match->game]->points(match->state, match->status);
    if (arena->finished.matches >= ARENA_BATCH)
        results_complete_arena_batch(arena);
}

static void count_daily(Player *player, const Match *match)
{
    const Game *game = games[match->game];
    bool won = match->status == STATUS_WON;
    *BUFFER_PUSH(&player->registration->pending.daily, DailyAttempt) =
        (DailyAttempt){match->day, game->name, .finished = true, .won = won,
                       .measure = won || (game->more_is_better && !match_has_expired(match))
                                      ? match_measure(match, 0)
                                      : 0};
}

static void count_standing(Player *player, const Match *match)
{
    Standing *standing = counters_standing(&player->counters, match->game);
    tally_result(&player->counters, match);
    if (match->from_queue && match->left_early >> match->seat & 1)
        early_exits_add(&standing->early_exits, match->ended_at);
    if (match->day)
        count_daily(player, match);
    if (match->mode == MODE_ARENA)
        count_arena(match, &standing->arena);
}

void results_recount_badges(Player *player)
{
    const Runtime *runtime = player->players->runtime;
    player->badges = badges_earned(&runtime->content->badges, &player->counters, ~(BadgeSet)0);
    player->badges_as_of = runtime->reloads;
}

BadgeSet results_count(Player *player, Match *match, size_t offset)
{
    const Runtime *runtime = player->players->runtime;
    if (player->badges_as_of != runtime->reloads) // the bits may stand for other badges now
        results_recount_badges(player);
    tally_events(&player->counters, match, offset);
    if (match->status == STATUS_PLAYING) {
        // A batch writes the whole state of each match that has changed.
        saver_add_bytes(player, match->events.length - offset +
                                    (offset == match->saved_events ? match->size : 0));
    } else {
        match->ended_at =
            match->day ? MIN(runtime_time(runtime), match_closes_at(match)) : runtime_time(runtime);
        if (player->registration || match->seats > 1) // a guest who plays alone has no standing
            count_standing(player, match);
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

void results_expire_dailies(Player *player)
{
    int32_t open_day = runtime_first_open_day(player->players->runtime);
    if (!player->earliest_daily || player->earliest_daily >= open_day)
        return;
    player->earliest_daily = 0;
    LIST_EACH (&player->matches, Match, link, match) {
        if (match->day >= open_day) {
            player_keep_match(player, match);
        } else if (match->day) {
            size_t offset = match->events.length;
            match_resign(match, 0, "expired");
            results_count(player, match, offset);
        }
    }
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

void results_keep_far_match(Player *player, Match *match, bool stored)
{
    if (player->registration && !stored)
        changes_add_finished(player, match);
    player_keep_match(player, match);
}
