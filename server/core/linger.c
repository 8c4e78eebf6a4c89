#include "server/core/linger.h"

#include "server/core/player.h"
#include "server/core/room.h"

enum { MOST_LINGERING = 10000 };

typedef struct Linger {
    Player *player;
    Link link;
    Deadline deadline;
} Linger;

void linger_allow(Player *player)
{
    if (!player->linger)
        player->linger = memory_copy(&(Linger){player}, sizeof(Linger));
}

void linger_pause(Player *player)
{
    if (!player->linger)
        return;
    list_exclude(&player->arcade->lingering, &player->linger->link);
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

void linger_begin(Player *player)
{
    Arcade *arcade = player->arcade;
    if (player->linger && arcade->lingering.count >= MOST_LINGERING)
        linger_forbid(player);
    if (!player->linger)
        return;
    list_append(&arcade->lingering, &player->linger->link);
    deadline_set(&arcade->deadlines, &player->linger->deadline, LINGER_WAIT_MS, give_up);
}

void lingers_end(Arcade *arcade)
{
    while (arcade->lingering.first)
        give_up(&LIST_ITEM(arcade->lingering.first, Linger, link)->deadline);
}
