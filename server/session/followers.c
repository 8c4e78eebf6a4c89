#include "server/session/followers.h"

#include <stdlib.h>

typedef struct {
    Place place;
    Channel *channel;
    Subscription subscription;
} Follower;

const Message push_watch_ended = {EMPTY_MESSAGE("watch_ended", "push.watch_ended")};

static PlaceView view(const Place *place)
{
    (void)place;
    return (PlaceView){.role = ROLE_FOLLOWER};
}

static void leave(Place *place)
{
    channel_unsubscribe(((Follower *)place)->channel, &((Follower *)place)->subscription);
    place_release(place);
    free(place);
}

static void catch_up(Place *place)
{
    channel_catch_up(((Follower *)place)->channel, &((Follower *)place)->subscription);
}

static const PlaceKind follower_kind = {.view = view, .leave = leave, .catch_up = catch_up};

void followers_add(Player *player, Player *follower)
{
    if (!player->followers)
        player->followers = memory_zeroed(sizeof *player->followers);
    Follower *added = memory_copy(&(Follower){{&follower_kind}, player->followers}, sizeof *added);
    channel_subscribe(player->followers, &added->subscription);
    place_take(&added->place, follower);
}

static void deliver(Subscription *subscription, Broadcast *broadcast)
{
    Place *place = &CONTAINER_OF(subscription, Follower, subscription)->place;
    Session *session = place->player->session;
    if (broadcast->value.message == &push_watch_ended)
        leave(place);
    broadcast_send(broadcast, session);
}

void followers_publish(Sessions *sessions, const Player *player, Value value)
{
    channel_publish(sessions, player->followers, deliver, value, 0);
}

void followers_end(Sessions *sessions, Player *player)
{
    Channel *followers = player->followers;
    player->followers = NULL;
    if (followers)
        channel_close(sessions, followers, deliver, (Value){&push_watch_ended, NULL}, followers);
}
