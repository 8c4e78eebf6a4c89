#include "server/players/reconnect_grace.h"

#include <stdlib.h>

#include "server/players/place.h"

typedef struct ReconnectGrace {
    Player *player;
    Deadline deadline;
    // While it is counted among those who are away.
    Quota *quota;
    size_t bytes;
    Link sized, of_quota;
} ReconnectGrace;

void grace_allow(Player *player)
{
    if (!player->grace)
        player->grace = memory_copy(&(ReconnectGrace){player}, sizeof(ReconnectGrace));
}

static void uncount(ReconnectGrace *grace)
{
    Disconnected *all = &grace->player->players->disconnected;
    if (!grace->quota)
        return;
    list_remove(&all->by_size[quota_magnitude(grace->bytes)], &grace->sized);
    all->bytes -= grace->bytes;
    list_remove(&grace->quota->disconnected, &grace->of_quota);
    quota_release(grace->quota);
    grace->quota = NULL;
}

void grace_pause(Player *player)
{
    if (!player->grace)
        return;
    uncount(player->grace);
    deadline_cancel(&player->players->runtime->deadlines, &player->grace->deadline);
}

void grace_forbid(Player *player)
{
    grace_pause(player);
    free(player->grace);
    player->grace = NULL;
}

static void give_up(Deadline *deadline)
{
    Player *player = CONTAINER_OF(deadline, ReconnectGrace, deadline)->player;
    grace_forbid(player);
    place_disconnect(player);
}

// Not inside this call, since a player's going can close a room.
void grace_cut_short(Player *player)
{
    if (!player->grace || !player->grace->quota)
        return;
    uncount(player->grace);
    deadline_set(&player->players->runtime->deadlines, &player->grace->deadline, 0, give_up);
}

// An address keeps as many as it may have connections, within one player's share of the memory.
static ReconnectGrace *excess_of_address(const Quota *quota)
{
    const Runtime *runtime = quota->runtime;
    ReconnectGrace *oldest = LIST_ITEM(quota->disconnected.first, ReconnectGrace, of_quota),
                   *largest = oldest;
    if (!quota->address || quota->disconnected.count <= 1)
        return NULL;
    if (quota->disconnected.count > (size_t)runtime->limits.address_connections)
        return oldest;
    size_t bytes = 0;
    LIST_EACH (&quota->disconnected, ReconnectGrace, of_quota, grace) {
        bytes += grace->bytes;
        largest = grace->bytes > largest->bytes ? grace : largest;
    }
    return bytes > memory_budget_player_share(runtime) ? largest : NULL;
}

// The oldest of the largest, or NULL.
static ReconnectGrace *largest_of_all(const Disconnected *all)
{
    int magnitude = MEMORY_BUDGET_MAGNITUDES - 1;
    while (magnitude && !all->by_size[magnitude].count)
        magnitude--;
    return LIST_ITEM(all->by_size[magnitude].first, ReconnectGrace, sized);
}

void grace_begin(Player *player)
{
    Runtime *runtime = player->players->runtime;
    Disconnected *all = &player->players->disconnected;
    ReconnectGrace *grace = player->grace;
    if (!grace)
        return;
    grace->quota = quota_hold(player->charge.quota);
    grace->bytes = player->charge.bytes;
    list_append(&grace->quota->disconnected, &grace->of_quota);
    list_append(&all->by_size[quota_magnitude(grace->bytes)], &grace->sized);
    all->bytes += grace->bytes;
    deadline_set(&runtime->deadlines, &grace->deadline, GRACE_MS, give_up);
    for (ReconnectGrace *excess; (excess = excess_of_address(player->charge.quota));)
        grace_cut_short(excess->player);
    // Half of the memory is left to those who are here.
    while (all->bytes > runtime->memory.limit / 2)
        grace_cut_short(largest_of_all(all)->player);
}

void grace_end_all(Disconnected *disconnected)
{
    for (ReconnectGrace *grace; (grace = largest_of_all(disconnected));)
        give_up(&grace->deadline);
}
