// Who is here, and what each is doing.
#pragma once

#include "server/session/session.h"

typedef struct {
    ShownName name;
    const char *doing, *game;
    char room[ROOM_CODE_SIZE];
    bool bot;
    const char *address; // for the operator
} Presence;

#define PRESENCE_FIELDS                                                                     \
    FIELD_NAMED("name", Presence, name.text, AS_CHARS),                                     \
        FIELD(Presence, bot, AS_BOOL, .optional = true), FIELD(Presence, doing, AS_STRING), \
        FIELD(Presence, game, AS_STRING, .optional = true),                                 \
        FIELD(Presence, room, AS_CHARS, .optional = true)

// Appends a Presence for each of the newest `most`, and returns how many are here.
int32_t presence_list(const Sessions *sessions, size_t most, Buffer *listed);
