#include "server/players/loader.h"

#include "common/log.h"
#include "server/match/record.h"
#include "server/players/player_matches.h"
#include "server/players/results.h"
#include "server/store/internal.h"

static void give_up(Loader *loader, int64_t id, const char *cause)
{
    log_error("unreadable", "match %s cannot be read (%s), and is set aside", match_name(id).text,
              cause);
    loader->set_aside++;
    if (loader->reading)
        match_destroy(loader->reading);
    loader->reading = NULL;
}

static void finish_reading(Loader *loader)
{
    Match *match = loader->reading;
    if (!match)
        return;
    if (match_turn(match, 0) != match->turn || !match->events.length ||
        match->status != STATUS_PLAYING) {
        give_up(loader, match->id, "its moves do not lead to its position");
        return;
    }
    match->saved_events = (uint32_t)match->events.length;
    match->saved_moves = (uint32_t)match->moves.length;
    match->sealed = match->day != 0;
    list_append(&loader->matches, &match->link);
    loader->bytes += match_memory(match);
    loader->reading = NULL;
}

static void on_text(void *context, int64_t id, bool is_part, const char *text)
{
    Loader *loader = context;
    if (is_part && !loader->reading)
        return;
    Refusal cause;
    loader->last_match = id;
    if (!is_part)
        loader->reading = record_parse(text, loader->content->games, &(Record){0}, &cause);
    if (loader->reading && (!is_part || record_parse_part(loader->reading, text, &cause))) {
        loader->reading->id = id;
        return;
    }
    char *words = record_describe(&cause);
    give_up(loader, id, words);
    free(words);
}

StoreStatus loader_step(Loader *loader, Store *store, const Content *content, int64_t account)
{
    loader->content = content;
    if (!loader->has_counters) {
        loader->has_counters = true;
        StoreStatus status = counters_load(&loader->counters, store, account);
        return status == STORE_OK ? store_read_ignored(store, account, &loader->ignored) : status;
    }
    int32_t set_aside = loader->set_aside;
    StoreStatus status = store_read_open_match(store, account, loader->last_match, on_text, loader);
    if (status == STORE_FAILED)
        return status;
    loader->complete = status == STORE_NOT_FOUND;
    finish_reading(loader);
    // If this fails, the next login tries again: it must not keep the player out.
    if (loader->set_aside != set_aside)
        store_set_aside(store, loader->last_match);
    return STORE_OK;
}

static void take_counters(Loader *loader, Player *player)
{
    counters_fini(&player->counters);
    counters_fini(&player->registration->saved);
    player->counters = loader->counters;
    player->registration->saved = loader->counters = (Counters){0};
    counters_diff(&player->counters, &player->registration->saved, NULL);
    results_recount_badges(player);
}

void loader_hand_over(Loader *loader, Player *player)
{
    player->ignored = loader->ignored;
    loader->ignored = (Buffer){0};
    while (loader->matches.count) {
        Match *oldest = LIST_ITEM(loader->matches.first, Match, link);
        LIST_EACH (&loader->matches, Match, link, match)
            if (match->started_at < oldest->started_at)
                oldest = match;
        list_remove(&loader->matches, &oldest->link);
        player_keep_match(player, oldest);
    }
}

Player *loader_install(Loader *loader, Players *players, const Account *account)
{
    Player *player = player_find_account(players, account->id);
    // While it was disconnected, its proxy on another node may have stored a result.
    if (player && !player->session && !saver_needs(player))
        take_counters(loader, player);
    if (player)
        return player;
    player = player_create(players, account, false);
    loader_hand_over(loader, player);
    take_counters(loader, player);
    return player;
}

void loader_fini(Loader *loader)
{
    LIST_EACH (&loader->matches, Match, link, match)
        match_destroy(match);
    if (loader->reading)
        match_destroy(loader->reading);
    counters_fini(&loader->counters);
    buffer_fini(&loader->ignored);
    *loader = (Loader){0};
}
