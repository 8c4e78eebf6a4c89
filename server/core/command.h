// The one table of commands, which text and JSON both use.
#pragma once

#include "protocol/bind.h"
#include "server/core/session.h"

// Where `help` lists a command.
typedef enum {
    TOPIC_NONE,
    TOPIC_PLAY,
    TOPIC_ROOMS,
    TOPIC_CHAT,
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

typedef struct {
    Message request; // its name is the command's
    Topic topic;
    Route route;
    bool json_only, text_only, needs_account;
    bool speaks;      // not for one who is muted
    bool beyond_play; // not for one who came in by a play key
    bool verbatim;    // typed, its words are not put in NFKC form, which would break ㅋㅋ apart
    // Optional. What can be refused before a person is asked for a password.
    bool (*check)(const Session *session, const void *request, Refusal *refusal);
    // Replies, refuses, or starts a Task. The request's strings last for this call only.
    void (*run)(Session *session, const void *request);
    const Message *const *sends; // its replies, pushes and refusals
} Command;

// Room for any command's request.
typedef union {
    max_align_t alignment;
    char bytes[96];
} Request;

#define REQUEST(name, Type, ...)               \
    {                                          \
        MESSAGE(name, NULL, Type, __VA_ARGS__) \
    }
#define EMPTY_REQUEST(name)       \
    {                             \
        EMPTY_MESSAGE(name, NULL) \
    }

typedef struct {
    const char *game;
    Arguments options;
    const char *seed;
} NewRequest;

typedef struct {
    const char *move, *match;
    int32_t turn;
} MoveRequest;

enum { ANY_TURN = -1 };

extern const Command *const commands[]; // ends with NULL
extern const Command command_new, command_play, command_move, command_resign, command_look,
    command_lobby, command_stats, command_register, command_login, command_logout, command_help,
    command_lang, command_color, command_charset, command_ping, command_quit, command_badges,
    command_top, command_daily, command_history, command_replay, command_password, command_export,
    command_delete, command_rooms, command_create, command_join, command_start, command_bot,
    command_kick, command_leave, command_rematch, command_queue, command_challenge, command_who,
    command_say, command_tell, command_ignore, command_chat, command_watch, command_spectators,
    command_hint, command_review, command_rules, command_arena, command_token, command_tokens,
    command_revoke, command_plain, command_key, command_narrate, command_ticket, command_resume;
extern const Message refusal_unknown_op, refusal_unknown_game, refusal_guest, refusal_cleartext,
    refusal_plays_only;

const Command *command_find_in(const Command *const *table, const char *name);
const Command *command_find(const char *name);
// Whether the session may run it, as far as can be told without a password.
bool command_check(const Session *session, const Command *command, const void *request,
                   Refusal *refusal);
void command_execute(Session *session, const Command *command, const void *request);
void command_execute_json(Session *session, const Command *command, const struct cJSON *fields);
// A game's place in the registry; on -1 the request has been refused.
int command_find_game(Session *session, const char *name);
// The typed command or game that `word` is most likely a slip for, or NULL.
const char *command_nearest(const char *word);
