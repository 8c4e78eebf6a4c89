#include "server/session/channel.h"

#include <stdlib.h>

#include "protocol/message_copy.h"
#include "server/session/throttle.h"

enum { SLICE_NS = 200000, MESSAGE_THROTTLE_MS = 5, SUBSCRIBERS_A_MS = 1000 };

typedef struct {
    Link link;
    uint64_t number;
    DeliverFn *deliver;
    MessageCopy copy;
    Broadcast broadcast;
} ChannelMessage;

void channel_subscribe(Channel *channel, Subscription *subscription)
{
    subscription->received = channel->published;
    list_append(&channel->subscribers, &subscription->link);
}

void channel_unsubscribe(Channel *channel, Subscription *subscription)
{
    list_remove(&channel->subscribers, &subscription->link);
}

void channel_publish(Sessions *sessions, Channel *channel, DeliverFn *deliver, Value value,
                     int64_t speaker)
{
    if (channel->subscribers.count <= CHANNEL_AT_ONCE && !channel->messages.count) {
        Broadcast broadcast = {value, speaker};
        LIST_EACH (&channel->subscribers, Subscription, link, subscription)
            deliver(subscription, &broadcast);
        broadcast_fini(&broadcast);
        return;
    }
    ChannelMessage *message = memory_zeroed(sizeof *message);
    message->number = ++channel->published;
    message->deliver = deliver;
    message->copy = message_copy(value);
    message->broadcast = (Broadcast){message->copy.value, speaker};
    list_append(&channel->messages, &message->link);
    list_include(&sessions->busy_channels, &channel->busy);
    throttle_add(sessions, MESSAGE_THROTTLE_MS + channel->subscribers.count / SUBSCRIBERS_A_MS);
}

void channel_close(Sessions *sessions, Channel *channel, DeliverFn *deliver, Value value,
                   void *owner)
{
    channel_publish(sessions, channel, deliver, value, 0);
    if (channel->messages.count)
        channel->closed_owner = owner;
    else
        free(owner);
}

void channel_catch_up(Channel *channel, Subscription *subscription)
{
    uint64_t received = subscription->received;
    if (received == channel->published)
        return;
    channel_unsubscribe(channel, subscription);
    channel_subscribe(channel, subscription);
    LIST_EACH (&channel->messages, ChannelMessage, link, message)
        if (message->number > received)
            message->deliver(subscription, &message->broadcast);
}

// The subscriber who lacks the most, or NULL if none lacks anything.
static Subscription *furthest_behind(const Channel *channel)
{
    Subscription *first = LIST_ITEM(channel->subscribers.first, Subscription, link);
    return first && first->received < channel->published ? first : NULL;
}

static void drop_delivered(Channel *channel)
{
    const Subscription *behind = furthest_behind(channel);
    LIST_EACH (&channel->messages, ChannelMessage, link, message) {
        if (behind && message->number > behind->received)
            break;
        list_remove(&channel->messages, &message->link);
        broadcast_fini(&message->broadcast);
        message_copy_fini(&message->copy);
        free(message);
    }
}

void channels_deliver(Sessions *sessions)
{
    Channel *channel = LIST_ITEM(sessions->busy_channels.first, Channel, busy);
    // Each session that is woken will cost a write.
    size_t most_woken = sessions->woken.count + CHANNEL_AT_ONCE;
    uint64_t end = runtime_nanoseconds(sessions->runtime) + SLICE_NS;
    for (Subscription *behind; (behind = furthest_behind(channel));) {
        channel_catch_up(channel, behind);
        if (sessions->woken.count >= most_woken || runtime_nanoseconds(sessions->runtime) >= end)
            break;
    }
    drop_delivered(channel);
    list_remove(&sessions->busy_channels, &channel->busy);
    if (channel->messages.count)
        list_append(&sessions->busy_channels, &channel->busy);
    else
        free(channel->closed_owner);
}
