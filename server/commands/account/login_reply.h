// What registering and logging in have in common.
#pragma once

#include "server/players/name.h"
#include "server/players/password.h"
#include "server/session/command.h"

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
    bool watching, left_behind, voided;
    int32_t set_aside;
} LoginReply;

#define LOGIN_REPLY_FIELDS FIELD(LoginReply, name, AS_STRING), FIELD(LoginReply, matches, AS_VALUES)

// Whether the session may become the player of that id, or with 0 any other, and lose no match by
// it.
bool login_check_unseated(const Session *session, int64_t id, Refusal *refusal);

extern const Message refusal_seated, reply_logged_in;

// Fills in the name and the matches, and replies once the player is on disk.
void login_reply_send(Session *session, const Message *message, LoginReply reply);
// The session takes the player over, in the match where it was, and is answered. It may be left
// with a task, which looks for the player's place on the other nodes.
void login_enter(Session *session, Player *player, int32_t set_aside);
