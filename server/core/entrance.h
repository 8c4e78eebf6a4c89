// What registering and logging in have in common.
#pragma once

#include "server/core/command.h"
#include "server/core/name.h"
#include "server/core/password.h"

typedef struct {
    const char *name, *password;
} Credentials;

#define PASSWORD_FIELD(...)                                                                     \
    FIELD(Credentials, password, AS_STRING, .secret = true, .rest = true, .max = PASSWORD_MOST, \
          __VA_ARGS__)

typedef struct {
    const char *name, *key;
    Span matches;
    const struct RoomView *room;
    MatchName current;
    bool watching, left_behind;
    int32_t set_aside;
} Welcome;

#define WELCOME_FIELDS FIELD(Welcome, name, AS_STRING), FIELD(Welcome, matches, AS_VALUES)

extern const Message entrance_logged_in;

// Fills in the name and the matches, and replies once the player is on disk.
void entrance_welcome(Session *session, const Message *message, Welcome welcome);
// The session takes the player over, in the match where it was, and is welcomed. It may be left
// with a task, which looks for the player's place on the other nodes.
void entrance_enter(Session *session, Player *player, int32_t set_aside);
