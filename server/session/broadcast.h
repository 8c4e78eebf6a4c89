// One push for many sessions, rendered once for each format among them.
#pragma once

#include "protocol/message.h"

struct Sessions;
struct Session;

// Leave `renderings` zeroed.
typedef struct {
    Value value;
    int64_t speaker; // the id of the player whose words these are, or 0
    Buffer renderings;
} Broadcast;

// It passes over NULL. Words pass over their speaker, those who ignore it, and those far behind.
void broadcast_send(Broadcast *broadcast, struct Session *session);
void broadcast_fini(Broadcast *broadcast);
