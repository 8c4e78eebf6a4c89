#include "server/core/player.h"

#include "server/core/match.h"
#include "server/core/session.h"

enum { FINISHED_KEPT = 16 };

Player *player_create(Arcade *arcade)
{
    Player *player = memory_zeroed(sizeof *player);
    player->arcade = arcade;
    return player;
}

void player_destroy(Player *player)
{
    LIST_EACH (&player->matches, Match, link, match)
        match_destroy(match);
    LIST_EACH (&player->finished, Match, link, match)
        match_destroy(match);
    counters_fini(&player->counters);
    Registration *registration = player->registration;
    if (registration) {
        HASH_DEL(player->arcade->registrations, registration);
        counters_fini(&registration->saved);
        free(registration->name);
        free(registration);
    }
    free(player);
}

void player_release(Player *player)
{
    if (!player->session && !saver_needs(&player->arcade->saver, player))
        player_destroy(player);
}

void player_register(Player *player, const Account *account)
{
    Registration *registration = player->registration = memory_zeroed(sizeof *registration);
    registration->player = player;
    registration->id = account->id;
    registration->name = memory_string(account->name);
    HASH_ADD(hh, player->arcade->registrations, id, sizeof registration->id, registration);
}

Player *player_find(const Arcade *arcade, int64_t id)
{
    Registration *registration;
    HASH_FIND(hh, arcade->registrations, &id, sizeof id, registration);
    return registration ? registration->player : NULL;
}

const char *player_name(const Player *player)
{
    return player->registration ? player->registration->name : "";
}

void player_add_match(Player *player, Match *match)
{
    list_append(&player->matches, &match->link);
    player_played(player, match, 0);
}

static void retire(Player *player, Match *match)
{
    list_remove(&player->matches, &match->link);
    if (player->finished.count == FINISHED_KEPT) {
        Match *oldest = LIST_ITEM(player->finished.first, Match, link);
        list_remove(&player->finished, &oldest->link);
        if (player->session && player->session->match == oldest)
            player->session->match = NULL;
        match_destroy(oldest);
    }
    list_append(&player->finished, &match->link);
}

void player_played(Player *player, Match *match, size_t offset)
{
    if (!match->practice) {
        int64_t *counters =
            counters_of(&player->counters, player->arcade->counter_names, match->game);
        Events events = events_since(&match->events, offset);
        EVENT_EACH (events, event)
            games[match->game]->tally(match->state, event, counters);
    }
    if (match->status != STATUS_PLAYING)
        retire(player, match);
    saver_touch(player);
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

Match *player_latest_match(const Player *player, int game)
{
    for (Link *link = player->matches.last; link; link = link->previous)
        if (LIST_ITEM(link, Match, link)->game == game)
            return LIST_ITEM(link, Match, link);
    return NULL;
}
