// What a command is, and running one. Text and JSON use the same table, in app/registry.c.
#pragma once

#include "protocol/bind.h"
#include "server/session/send.h"

// Where `help` lists a command.
typedef enum {
    TOPIC_NONE,
    TOPIC_LOBBY,
    TOPIC_TOGETHER,
    TOPIC_COMPANY,
    TOPIC_RECORDS,
    TOPIC_ACCOUNT,
    TOPIC_SCREEN
} Topic;

// Which node runs a command, for a player whose place is on another.
typedef enum {
    ROUTE_HOME,
    ROUTE_PLACE,
    ROUTE_ROOM,  // if that place is in a room
    ROUTE_MATCH, // if its `match`, or the current one, is that room's
} Route;

typedef struct Command {
    Message request; // its name is the command's
    Topic topic;
    Route route;
    bool json_only, text_only, needs_account;
    bool internal;       // only the server itself runs it, and it may answer nothing
    bool is_chat;        // not for one who is muted
    bool needs_password; // not for one who came in by a play key
    bool verbatim; // typed, its words are not put in NFKC form, which would break ㅋㅋ apart
    // Optional. What can be refused before a person is asked for a password.
    bool (*check)(const Session *session, const void *request, Refusal *refusal);
    // Replies, refuses, or starts a Task. The request's strings last for this call only.
    void (*run)(Session *session, const void *request);
    const Message *const *sends; // its replies, pushes and refusals
} Command;

// Room for any command's request.
typedef union {
    max_align_t alignment;
    char bytes[96]; // app/registry.c checks that each fits
} Request;

#define REQUEST(name, Type, ...)               \
    {                                          \
        MESSAGE(name, NULL, Type, __VA_ARGS__) \
    }
#define EMPTY_REQUEST(name)       \
    {                             \
        EMPTY_MESSAGE(name, NULL) \
    }

extern const Message refusal_unknown_op, refusal_unknown_game, refusal_guest, refusal_cleartext,
    refusal_plays_only;

// NULL if there is none. The second looks among those that the session may name.
const Command *command_find_in(const Command *const *table, const char *name);
const Command *command_find(const Session *session, const char *name);
// Whether the session may run it, as far as can be told without a password.
bool command_check(const Session *session, const Command *command, const void *request,
                   Refusal *refusal);
void command_execute(Session *session, const Command *command, const void *request);
// A game's place in the registry; on -1 the request has been refused.
int command_find_game(Session *session, const char *name);
