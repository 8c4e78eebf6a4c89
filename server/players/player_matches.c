#include "server/players/player_matches.h"

enum { FINISHED_KEPT = 16 };

void players_name_match(Players *players, Match *match)
{
    match->id =
        match_id_before_first(store_epoch(players->runtime->store)) + ++players->matches_started;
    match->started_at = runtime_time(players->runtime);
}

Match *players_create_match(Players *players, MatchPlan *plan)
{
    plan->data = &players->runtime->content->games[plan->game];
    Match *match = match_create(plan);
    players_name_match(players, match);
    return match;
}

// There must be one of that kind.
static void forget_oldest_of_kind(Player *player, bool practice)
{
    Match *oldest = LIST_ITEM(player->finished.first, Match, link);
    while ((oldest->mode == MODE_PRACTICE) != practice)
        oldest = LIST_ITEM(oldest->link.next, Match, link);
    list_remove(&player->finished, &oldest->link);
    player->practice_kept -= practice;
    if (player->current == oldest)
        player->current = NULL;
    player->match_bytes -= oldest->counted;
    match_destroy(oldest);
    player_count_memory(player);
}

// Practice goes first, and has room of its own, so that it never displaces a real match.
static void forget_oldest_finished(Player *player)
{
    forget_oldest_of_kind(player, player->practice_kept > 0);
}

static void keep_finished(Player *player, Match *match)
{
    bool practice = match->mode == MODE_PRACTICE;
    if ((practice ? player->practice_kept : player->finished.count - player->practice_kept) ==
        FINISHED_KEPT)
        forget_oldest_of_kind(player, practice);
    while (player->finished.count &&
           player->match_bytes > memory_budget_player_share(player->players->runtime))
        forget_oldest_finished(player);
    list_append(&player->finished, &match->link);
    player->practice_kept += practice;
}

void player_keep_match(Player *player, Match *match)
{
    Players *players = player->players;
    players->open_matches -= player->matches.count;
    if (match->status == STATUS_PLAYING) {
        list_include(&player->matches, &match->link);
        if (match->day && (!player->earliest_daily || match->day < player->earliest_daily))
            player->earliest_daily = match->day;
    } else {
        list_exclude(&player->matches, &match->link);
        keep_finished(player, match);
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
