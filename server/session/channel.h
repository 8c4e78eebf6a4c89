// Pushes for a crowd: everybody, a room's spectators, or a player's followers. A few get a message
// at once. Many get it over several turns of the loop, each in the order of publishing.
#pragma once

#include "common/list.h"
#include "server/session/broadcast.h"

enum { CHANNEL_AT_ONCE = 64 };

typedef struct {
    Link link;
    uint64_t received; // the number of its last message
} Subscription;

// Zeroed is empty.
typedef struct Channel {
    List subscribers; // those who lack the most come first
    List messages;    // that somebody still lacks
    uint64_t published;
    Link busy;
    void *closed_owner;
} Channel;

// Gives one subscriber a message. That of a closing message must end the subscription.
typedef void DeliverFn(Subscription *subscription, Broadcast *broadcast);

void channel_subscribe(Channel *channel, Subscription *subscription);
void channel_unsubscribe(Channel *channel, Subscription *subscription);
// `speaker` is passed on in the Broadcast.
void channel_publish(struct Sessions *sessions, Channel *channel, DeliverFn *deliver, Value value,
                     int64_t speaker);
// Publishes a closing message. Once all have it, `owner`, which holds the channel, goes to free().
void channel_close(struct Sessions *sessions, Channel *channel, DeliverFn *deliver, Value value,
                   void *owner);
// Delivers what the subscriber lacks, so that no reply of its own overtakes that.
void channel_catch_up(Channel *channel, Subscription *subscription);
// Serves a few subscribers of the channel that has waited longest.
void channels_deliver(struct Sessions *sessions);
