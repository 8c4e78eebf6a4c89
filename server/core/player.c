#include "server/core/player.h"

#include <stdio.h>

#include "common/unicode.h"
#include "server/core/arena.h"
#include "server/core/cluster.h"
#include "server/core/daily.h"
#include "server/core/linger.h"
#include "server/core/name.h"
#include "server/core/room.h"
#include "server/core/session.h"
#include "server/core/shared_match.h"

#define GUEST_PREFIX "guest-"

enum { FINISHED_KEPT = 16, COUNTERS_BYTES = 1024 };

// A guest is filed by its number, and a registered player by its name's key.
static Player **bucket_of(Arcade *arcade, const char *key, int64_t number)
{
    uint64_t hash = key ? random_hash(&arcade->ledger.salt, key) : (uint64_t)number;
    return &arcade->by_name[hash % ARCADE_NAME_BUCKETS];
}

static Player **own_bucket(const Player *player)
{
    return bucket_of(player->arcade, player->registration ? player->registration->key : NULL,
                     player->number);
}

static void file_by_name(Player *player)
{
    Player **bucket = own_bucket(player);
    player->namesake = *bucket;
    *bucket = player;
}

static void unfile(const Player *player)
{
    Player **place = own_bucket(player);
    while (*place != player)
        place = &(*place)->namesake;
    *place = player->namesake;
}

// Nodes count in steps of their own, so that no two guests have one name.
static int64_t next_guest_number(Arcade *arcade)
{
    int slot = cluster_slot(arcade);
    return slot < 0 ? ++arcade->last_guest : ++arcade->last_guest * POST_MOST_NODES + slot;
}

static void evict(Charge *charge)
{
    Player *player = CONTAINER_OF(charge, Player, charge);
    if (player->session)
        session_evict(player->session);
    linger_cut_short(player);
}

// Each player of a room counts all of it, with the copy that a house bot thinks on.
void player_count_memory(Player *player)
{
    size_t bytes = sizeof *player + COUNTERS_BYTES + player->match_bytes;
    if (player->registration)
        bytes += sizeof(Registration) + COUNTERS_BYTES;
    const Member *member = player->member;
    if (member && member->role == ROLE_PLAYER && member->room) {
        const Match *match = member->room->match;
        bytes += sizeof(Room) + GAME_MOST_SEATS * sizeof(Member);
        bytes += match ? match_memory(match) + match->size : 0;
    }
    charge_set(&player->charge, bytes);
}

static void count_match(Player *player, Match *match)
{
    size_t bytes = match_memory(match);
    if (bytes == match->counted)
        return;
    player->match_bytes += bytes - match->counted;
    match->counted = (uint32_t)bytes;
    player_count_memory(player);
}

static void forget_oldest_finished(Player *player)
{
    Match *oldest = LIST_ITEM(player->finished.first, Match, link);
    list_remove(&player->finished, &oldest->link);
    if (player->session && player->session->match == oldest)
        player->session->match = NULL;
    player->match_bytes -= oldest->counted;
    match_destroy(oldest);
    player_count_memory(player);
}

static bool is_within_budget(const Player *player, Refusal *refusal)
{
    if (player->charge.bytes > memory_budget_player_share(player->arcade))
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

int64_t *player_find_ignored(const Player *player, int64_t number)
{
    BUFFER_EACH (&player->ignored, int64_t, ignored)
        if (*ignored == number)
            return ignored;
    return NULL;
}

// It is nobody's until a session takes it.
static void enlist(Player *player)
{
    file_by_name(player);
    charge_init(&player->charge, &player->arcade->memory.nobody, evict);
    player_count_memory(player);
}

Player *player_create(Arcade *arcade)
{
    Player *player = memory_zeroed(sizeof *player);
    player->arcade = arcade;
    player->number = -next_guest_number(arcade);
    player->badges_as_of = arcade->reloads;
    enlist(player);
    return player;
}

void player_destroy(Player *player)
{
    unfile(player);
    charge_fini(&player->charge);
    player->arcade->open_matches -= player->matches.count;
    LIST_EACH (&player->matches, Match, link, match)
        match_destroy(match);
    LIST_EACH (&player->finished, Match, link, match)
        match_destroy(match);
    counters_fini(&player->counters);
    buffer_fini(&player->ignored);
    Registration *registration = player->registration;
    if (registration) {
        player_disown(player);
        counters_fini(&registration->saved);
        changes_fini(&registration->pending, &player->arcade->saver);
        free(registration->name);
        free(registration->key);
        free(registration);
    }
    free(player);
}

void player_release(Player *player)
{
    if (!player->session && !player->member && !player->linger &&
        !saver_needs(&player->arcade->saver, player))
        player_destroy(player);
}

void player_register(Player *player, const Account *account)
{
    unfile(player);
    Registration *registration = player->registration = memory_zeroed(sizeof *registration);
    registration->player = player;
    registration->id = account->id;
    registration->tenure = account->tenure;
    registration->bot = account->bot;
    registration->name = memory_string(account->name);
    registration->key = unicode_fold(account->name);
    registration->preferences = account->preferences;
    file_by_name(player);
    if (!(registration->disowned = player->stands_in))
        HASH_ADD(hh, player->arcade->registrations, id, sizeof registration->id, registration);
    LIST_EACH (&player->finished, Match, link, match)
        changes_add_finished(player, match);
    player_count_memory(player);
}

void player_disown(Player *player)
{
    if (!player->registration->disowned)
        HASH_DEL(player->arcade->registrations, player->registration);
    player->registration->disowned = true;
}

void player_take_changes(Player *player, const char *changes, bool stored)
{
    if (!*changes)
        return;
    counters_apply(&player->counters, changes);
    if (!stored)
        saver_touch(player);
    else if (player->registration)
        counters_apply(&player->registration->saved, changes);
    player->badges =
        badges_earned(&player->arcade->content->badges, &player->counters, ~(BadgeSet)0);
}

Player *player_create_stand_in(Arcade *arcade, int64_t number, const Account *account,
                               const char *counters)
{
    Player *player = memory_zeroed(sizeof *player);
    *player = (Player){
        .arcade = arcade, .number = number, .stands_in = true, .badges_as_of = arcade->reloads};
    enlist(player);
    if (account->id) {
        player_register(player, account);
        player->registration->tenure =
            STORE_ANY_TENURE; // it writes only results, which are its own
    }
    player_take_changes(player, counters, true);
    return player;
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

ShownName player_shown_name(const Player *player)
{
    ShownName name;
    if (player->registration)
        SET_STRING(name.text, player->registration->name);
    else
        snprintf(name.text, sizeof name.text, GUEST_PREFIX "%lld", (long long)-player->number);
    return name;
}

static Player *find_filed(Arcade *arcade, const char *key, int64_t number, bool stand_in)
{
    for (Player *player = *bucket_of(arcade, key, number); player; player = player->namesake) {
        const Registration *registration = player->registration;
        bool named = registration ? key && strcmp(registration->key, key) == 0
                                  : !key && player->number == number;
        bool wanted = stand_in ? player->stands_in && player->member
                               : !player->stands_in && !(registration && registration->disowned);
        if (named && wanted)
            return player;
    }
    return NULL;
}

Player *player_find_guest(Arcade *arcade, int64_t number)
{
    return find_filed(arcade, NULL, number, false);
}

static Player *find_named(Arcade *arcade, const char *text, bool stand_in)
{
    Name name;
    if (!name_parse(text, &name, &(Refusal){0}))
        return NULL;
    const char *digits = name.key + strlen(GUEST_PREFIX);
    bool is_guest = strncmp(name.key, GUEST_PREFIX, strlen(GUEST_PREFIX)) == 0 &&
                    !digits[strspn(digits, "0123456789")];
    return is_guest ? find_filed(arcade, NULL, -strtoll(digits, NULL, 10), stand_in)
                    : find_filed(arcade, name.key, 0, stand_in);
}

Player *player_find_online(Arcade *arcade, const char *text)
{
    Player *player = find_named(arcade, text, false);
    return player && player->session && session_is_seen(player->session) ? player : NULL;
}

Player *player_find_named(Arcade *arcade, const char *name)
{
    return find_named(arcade, name, false);
}

Player *player_find_stand_in(Arcade *arcade, const char *name)
{
    return find_named(arcade, name, true);
}

static bool has_usual_options(const MatchPlan *plan)
{
    FIELD_EACH (games[plan->game]->options, field)
        if (!field_is_empty(field, plan->options))
            return false;
    return true;
}

void player_add_match(Player *player, Match *match)
{
    list_append(&player->matches, &match->link);
    player->arcade->open_matches++;
    count_match(player, match);
}

Match *player_start_match(Player *player, MatchPlan *plan)
{
    Arcade *arcade = player->arcade;
    plan->id = ++arcade->last_match;
    plan->data = &arcade->content->games[plan->game];
    Match *match = match_create(plan);
    match->started_at = arcade_time(arcade);
    // It counts from its start, as 0 points until it ends, so leaving it open gains nothing.
    match->ranked = player->registration && plan->mode == MODE_SOLO && has_usual_options(plan);
    if (match->ranked)
        counters_standing(&player->counters, match->game)->ranked.played++;
    player_add_match(player, match);
    return match;
}

void player_remember(Player *player, Match *match)
{
    player->arcade->open_matches -= list_holds(&player->matches, &match->link);
    list_exclude(&player->matches, &match->link);
    while (player->finished.count == FINISHED_KEPT ||
           (player->finished.count &&
            player->match_bytes > memory_budget_player_share(player->arcade)))
        forget_oldest_finished(player);
    list_append(&player->finished, &match->link);
    count_match(player, match);
}

static void conclude(Player *player, Match *match)
{
    match->ended_at = arcade_time(player->arcade);
    if (match->mode == MODE_ARENA)
        arena_count_result(player, match);
    if (match->ranked && !match->hinted)
        counters_standing(&player->counters, match->game)->ranked.points +=
            games[match->game]->points(match->state, match->status);
    if (match->day)
        daily_count_result(player, match);
    if (player->registration)
        changes_add_finished(player, match);
    player_remember(player, match);
}

// Before the counters change: after a reload the bits may stand for other badges.
static void review_badges(Player *player)
{
    if (player->badges_as_of != player->arcade->reloads)
        player->badges =
            badges_earned(&player->arcade->content->badges, &player->counters, ~(BadgeSet)0);
    player->badges_as_of = player->arcade->reloads;
}

static BadgeSet take_stock(Player *player, int game)
{
    saver_touch(player);
    const Badges *badges = &player->arcade->content->badges;
    BadgeSet earned =
        badges_earned(badges, &player->counters, badges->of_game[game] & ~player->badges);
    player->badges |= earned;
    return earned;
}

BadgeSet player_keep(Player *player, Match *keepsake)
{
    review_badges(player);
    Together *together = &counters_standing(&player->counters, keepsake->game)->together;
    together->played++;
    together->won += keepsake->status == STATUS_WON;
    shared_match_tally(keepsake, counters_own(&player->counters, keepsake->game));
    conclude(player, keepsake);
    return take_stock(player, keepsake->game);
}

BadgeSet player_played(Player *player, Match *match, size_t offset)
{
    review_badges(player);
    if (match->mode != MODE_PRACTICE && (!match->hinted || match->status == STATUS_LOST)) {
        void *counters = counters_own(&player->counters, match->game);
        Events events = events_since(&match->events, offset);
        const Game *game = games[match->game];
        EVENT_EACH (events, event)
            if (!match->hinted || event->message == &event_over || event->message == game->defeat)
                game->tally(match->state, event, counters);
    }
    count_match(player, match);
    // A batch writes the whole state of each match that has changed.
    saver_add_bytes(player, match->events.length - offset +
                                (offset == match->saved_events ? match->size : 0));
    if (match->status != STATUS_PLAYING)
        conclude(player, match);
    return take_stock(player, match->game);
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
