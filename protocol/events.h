// Events packed one after another in a Buffer. An event's struct holds no pointers, so a run of
// them can be kept for as long as its match.
#pragma once

#include "protocol/message.h"

typedef struct {
    const Message *message;
    int64_t object[];
} Event;

// A borrowed run of events.
typedef struct {
    const char *bytes;
    size_t length;
} Events;

static inline size_t event_size(const Message *message)
{
    return sizeof(Event) +
           (message->size + sizeof(int64_t) - 1) / sizeof(int64_t) * sizeof(int64_t);
}

// Returns the new event's zeroed struct, to be filled before the next is added.
static inline void *events_add(Buffer *log, const Message *message)
{
    Event *event = buffer_push(log, event_size(message));
    event->message = message;
    return event->object;
}

static inline Events events_since(const Buffer *log, size_t offset)
{
    return (Events){log->data ? log->data + offset : NULL, log->length - offset};
}

static inline const Event *events_after(Events events, const Event *event)
{
    size_t offset =
        event ? (size_t)((const char *)event - events.bytes) + event_size(event->message) : 0;
    return offset < events.length ? (const void *)(events.bytes + offset) : NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `event` is a declared name
#define EVENT_EACH(events, event)                                \
    for (const Event *event = events_after(events, NULL); event; \
         event = events_after(events, event))
// NOLINTEND(bugprone-macro-parentheses)
