#include "server/players/player.h"

#include <stdio.h>

#include "common/unicode.h"
#include "server/players/name.h"
#include "server/players/place.h"

#define GUEST_PREFIX "guest-"

// An id is the store's epoch and, below it, the number in the guest's name.
enum { GUEST_NUMBER_BITS = 40, COUNTERS_BYTES = 1024 };

static int64_t id_of_guest(int64_t epoch, int64_t number)
{
    return epoch << GUEST_NUMBER_BITS | number;
}

static int64_t guest_number(int64_t id)
{
    return id % (INT64_C(1) << GUEST_NUMBER_BITS);
}

static void evict(Charge *charge)
{
    Player *player = CONTAINER_OF(charge, Player, charge);
    player->players->hooks->evicted(player);
    grace_cut_short(player);
}

void player_count_memory(Player *player)
{
    size_t bytes = sizeof *player + COUNTERS_BYTES + player->match_bytes;
    if (player->registration)
        bytes += sizeof(Registration) + COUNTERS_BYTES;
    if (player->place && player->place->kind->memory)
        bytes += player->place->kind->memory(player->place);
    charge_set(&player->charge, bytes);
}

Player *player_create(Players *players, const Account *account, bool is_proxy)
{
    Player *player = memory_zeroed(sizeof *player);
    *player = (Player){.players = players,
                       .id = account->id,
                       .is_proxy = is_proxy,
                       .watchable = account->preferences.watchable,
                       .listed = !is_proxy,
                       .badges_as_of = players->runtime->reloads};
    Player *guest = player->listed ? player_find(players, player->id) : NULL;
    if (guest) // its sign-up reached the store, but was never answered
        player_unlist(guest);
    if (player->listed)
        HASH_ADD(hh, players->by_id, id, sizeof player->id, player);
    charge_init(&player->charge, &players->runtime->memory.nobody, evict); // until it has a session
    if (*account->name)
        player_register(player, account);
    player_count_memory(player);
    return player;
}

// Nodes count in steps of their own, so that no two guests have one name.
Player *player_create_guest(Players *players)
{
    int64_t number = ++players->guests_made * MAX(players->node_slots, 1) + players->node_slot;
    return player_create(
        players, &(Account){.id = id_of_guest(store_epoch(players->runtime->store), number)},
        false);
}

// It keeps its name, so new guests are numbered from above it.
Player *player_restore_guest(Players *players, int64_t id)
{
    players->guests_made = MAX(players->guests_made, guest_number(id));
    bool is_known = false;
    BUFFER_EACH (&players->earlier_epochs, int64_t, epoch)
        is_known |= *epoch == id >> GUEST_NUMBER_BITS;
    if (!is_known)
        *BUFFER_PUSH(&players->earlier_epochs, int64_t) = id >> GUEST_NUMBER_BITS;
    return player_create(players, &(Account){.id = id}, false);
}

void player_release(Player *player)
{
    if (player->session || player->place || player->grace || player->awaited_results ||
        saver_needs(player))
        return;
    player_unlist(player);
    charge_fini(&player->charge);
    player->players->open_matches -= player->matches.count;
    LIST_EACH (&player->matches, Match, link, match)
        match_destroy(match);
    LIST_EACH (&player->finished, Match, link, match)
        match_destroy(match);
    counters_fini(&player->counters);
    buffer_fini(&player->ignored);
    Registration *registration = player->registration;
    if (registration) {
        counters_fini(&registration->saved);
        changes_fini(&registration->pending, &player->players->runtime->memory);
        free(registration->name);
        free(registration->key);
        free(registration);
    }
    free(player);
}

void player_register(Player *player, const Account *account)
{
    Registration *registration = player->registration = memory_zeroed(sizeof *registration);
    *registration = (Registration){.player = player,
                                   .lease = account->lease,
                                   .name = memory_string(account->name),
                                   .key = unicode_fold(account->name),
                                   .preferences = account->preferences,
                                   .bot = account->bot};
    if (player->listed)
        HASH_ADD_STR(player->players->by_name, key, registration);
    LIST_EACH (&player->finished, Match, link, match)
        changes_add_finished(player, match);
    if (player->ignored.length)
        changes_add_ignored(player);
    if (player->watchable != account->preferences.watchable)
        changes_add_preferences(player);
    player_count_memory(player);
}

void player_unlist(Player *player)
{
    if (!player->listed)
        return;
    player->listed = false;
    player->awaited_results = 0;
    HASH_DEL(player->players->by_id, player);
    if (player->registration)
        HASH_DEL(player->players->by_name, player->registration);
}

Player *player_find(const Players *players, int64_t id)
{
    Player *player;
    HASH_FIND(hh, players->by_id, &id, sizeof id, player);
    return player;
}

Player *player_find_account(const Players *players, int64_t id)
{
    Player *player = player_find(players, id);
    return player && player->registration ? player : NULL;
}

static Player *find_guest(const Players *players, int64_t number)
{
    if (number != guest_number(number))
        return NULL;
    Player *guest = player_find(players, id_of_guest(store_epoch(players->runtime->store), number));
    BUFFER_EACH (&players->earlier_epochs, int64_t, epoch)
        if (!guest || guest->registration)
            guest = player_find(players, id_of_guest(*epoch, number));
    return guest && !guest->registration ? guest : NULL;
}

Player *player_find_named(const Players *players, const char *text)
{
    Name name;
    if (!name_parse(text, &name, &(Refusal){0}))
        return NULL;
    const char *digits = name.key + strlen(GUEST_PREFIX);
    if (strncmp(name.key, GUEST_PREFIX, strlen(GUEST_PREFIX)) == 0 &&
        !digits[strspn(digits, "0123456789")])
        return find_guest(players, strtoll(digits, NULL, 10));
    Registration *registration;
    HASH_FIND_STR(players->by_name, name.key, registration);
    return registration ? registration->player : NULL;
}

int64_t player_epoch(const Player *player)
{
    return player->id >> GUEST_NUMBER_BITS;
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
        snprintf(name.text, sizeof name.text, GUEST_PREFIX "%lld",
                 (long long)guest_number(player->id));
    return name;
}

int64_t *player_find_ignored(const Player *player, int64_t id)
{
    BUFFER_EACH (&player->ignored, int64_t, ignored)
        if (*ignored == id)
            return ignored;
    return NULL;
}

bool player_toggle_ignored(Player *player, int64_t id)
{
    Buffer *ignored = &player->ignored;
    const int64_t *found = player_find_ignored(player, id);
    if (found ||
        BUFFER_COUNT(ignored, int64_t) == PLAYER_MOST_IGNORED) // when full, the oldest goes
        buffer_splice(ignored, found ? (size_t)((const char *)found - ignored->data) : 0, sizeof id,
                      NULL, 0);
    if (!found)
        *BUFFER_PUSH(ignored, int64_t) = id;
    changes_add_ignored(player);
    return !found;
}
