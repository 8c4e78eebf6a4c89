#include "server/core/linger.h"

#include <stdlib.h>

#include "server/core/player.h"
#include "server/core/room.h"

typedef struct Linger {
    Player *player;
    Deadline deadline;
    // While it is counted among those who are away.
    Quota *quota;
    size_t bytes;
    Link sized, of_quota;
} Linger;

void linger_allow(Player *player)
{
    if (!player->linger)
        player->linger = memory_copy(&(Linger){player}, sizeof(Linger));
}

static void uncount(Linger *linger)
{
    Arcade *arcade = linger->player->arcade;
    if (!linger->quota)
        return;
    list_remove(&arcade->lingering[quota_magnitude(linger->bytes)], &linger->sized);
    arcade->lingering_bytes -= linger->bytes;
    list_remove(&linger->quota->lingering, &linger->of_quota);
    quota_release(linger->quota);
    linger->quota = NULL;
}

void linger_pause(Player *player)
{
    if (!player->linger)
        return;
    uncount(player->linger);
    deadline_cancel(&player->arcade->deadlines, &player->linger->deadline);
}

void linger_forbid(Player *player)
{
    linger_pause(player);
    free(player->linger);
    player->linger = NULL;
}

static void give_up(Deadline *deadline)
{
    Player *player = CONTAINER_OF(deadline, Linger, deadline)->player;
    linger_forbid(player);
    if (player->member)
        member_disconnect(player->member);
    else
        player_release(player);
}

// Not inside this call, since a player's going can close a room.
void linger_cut_short(Player *player)
{
    if (!player->linger || !player->linger->quota)
        return;
    uncount(player->linger);
    deadline_set(&player->arcade->deadlines, &player->linger->deadline, 0, give_up);
}

// An address keeps as many as it may have connections, within one player's share of the memory.
static Linger *excess_of_address(const Quota *quota)
{
    const Arcade *arcade = quota->arcade;
    Linger *oldest = LIST_ITEM(quota->lingering.first, Linger, of_quota), *largest = oldest;
    if (!quota->tab || quota->lingering.count <= 1)
        return NULL;
    if (quota->lingering.count > (size_t)arcade->limits.address_connections)
        return oldest;
    size_t bytes = 0;
    LIST_EACH (&quota->lingering, Linger, of_quota, linger) {
        bytes += linger->bytes;
        largest = linger->bytes > largest->bytes ? linger : largest;
    }
    return bytes > memory_budget_player_share(arcade) ? largest : NULL;
}

// The oldest of the largest, or NULL.
static Linger *largest_of_all(const Arcade *arcade)
{
    int magnitude = MEMORY_BUDGET_MAGNITUDES - 1;
    while (magnitude && !arcade->lingering[magnitude].count)
        magnitude--;
    return LIST_ITEM(arcade->lingering[magnitude].first, Linger, sized);
}

void linger_begin(Player *player)
{
    Arcade *arcade = player->arcade;
    Linger *linger = player->linger;
    if (!linger)
        return;
    linger->quota = quota_hold(player->charge.quota);
    linger->bytes = player->charge.bytes;
    list_append(&linger->quota->lingering, &linger->of_quota);
    list_append(&arcade->lingering[quota_magnitude(linger->bytes)], &linger->sized);
    arcade->lingering_bytes += linger->bytes;
    deadline_set(&arcade->deadlines, &linger->deadline, LINGER_WAIT_MS, give_up);
    for (Linger *excess; (excess = excess_of_address(player->charge.quota));)
        linger_cut_short(excess->player);
    // Half of the memory is left to those who are here.
    while (arcade->lingering_bytes > arcade->memory.limit / 2)
        linger_cut_short(largest_of_all(arcade)->player);
}

void lingers_end(Arcade *arcade)
{
    for (Linger *linger; (linger = largest_of_all(arcade));)
        give_up(&linger->deadline);
}
