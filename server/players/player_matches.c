#include "server/players/player_matches.h"

enum { FINISHED_KEPT = 16 };

Match *players_create_match(Players *players, MatchPlan *plan)
{
    Runtime *runtime = players->runtime;
    plan->id = match_id_before_first(store_epoch(runtime->store)) + ++players->matches_started;
    plan->data = &runtime->content->games[plan->game];
    Match *match = match_create(plan);
    match->started_at = runtime_time(runtime);
    return match;
}

static void forget_oldest_finished(Player *player)
{
    Match *oldest = LIST_ITEM(player->finished.first, Match, link);
    list_remove(&player->finished, &oldest->link);
    if (player->current == oldest)
        player->current = NULL;
    player->match_bytes -= oldest->counted;
    match_destroy(oldest);
    player_count_memory(player);
}

void player_keep_match(Player *player, Match *match)
{
    Players *players = player->players;
    players->open_matches -= player->matches.count;
    if (match->status == STATUS_PLAYING) {
        list_include(&player->matches, &match->link);
    } else {
        list_exclude(&player->matches, &match->link);
        while (player->finished.count == FINISHED_KEPT ||
               (player->finished.count &&
                player->match_bytes > memory_budget_player_share(players->runtime)))
            forget_oldest_finished(player);
        list_append(&player->finished, &match->link);
    }
    players->open_matches += player->matches.count;
    size_t bytes = match_memory(match);
    if (bytes == match->counted)
        return;
    player->match_bytes += bytes - match->counted;
    match->counted = (uint32_t)bytes;
    player_count_memory(player);
}

static bool is_within_budget(const Player *player, Refusal *refusal)
{
    if (player->charge.bytes > memory_budget_player_share(player->players->runtime))
        return memory_budget_refuse(refusal, "player");
    return memory_budget_permits(&player->charge, 0, refusal);
}

bool player_has_memory(Player *player, Refusal *refusal)
{
    while (!is_within_budget(player, refusal)) {
        if (!player->finished.count)
            return false;
        forget_oldest_finished(player);
    }
    return true;
}

Match *player_find_match(const Player *player, int64_t id)
{
    LIST_EACH (&player->matches, Match, link, match)
        if (match->id == id)
            return match;
    LIST_EACH (&player->finished, Match, link, match)
        if (match->id == id)
            return match;
    return NULL;
}

Match *player_recall_match(const Player *player, const char *name)
{
    return name ? player_find_match(player, match_id_of(name))
                : LIST_ITEM(player->finished.last, Match, link);
}

Match *player_latest_match(const Player *player, int game)
{
    for (Link *link = player->matches.last; link; link = link->previous)
        if (LIST_ITEM(link, Match, link)->game == game)
            return LIST_ITEM(link, Match, link);
    return NULL;
}
