// One push for many sessions, rendered once for each format and screen among them.
#pragma once

#include "server/core/session.h"

// Set `value`, and leave the rest zeroed.
typedef struct {
    Value value;
    Buffer renderings;
    size_t sent;
} Broadcast;

void broadcast_send(Broadcast *broadcast, Session *session);
// `members` holds Members; `except` may be NULL.
void broadcast_to_members(Broadcast *broadcast, const List *members, const Session *except);
void broadcast_fini(Broadcast *broadcast);
