// A socket to a server. Every read waits for what it needs, and fails the test if that never comes.
#pragma once

#include "tests/support/json.h"
#include "tests/support/process.h"

typedef struct {
    int socket;
    bool websocket, bytewise;
    Buffer frames, unread;
    const char *request; // the last, until it is answered
    Buffer pushes;       // const cJSON *, that came while a reply was awaited
} Client;

#define PASSWORD "correct horse"
#define PROMPT ">\x1b[0m "

Client *client_connect(const Server *server, int port);
// From the address `source`, unless that is NULL. NULL if nothing listens there.
Client *client_try_connect(const char *host, int port, const char *source);
// To the standard input and output of a program.
Client *client_through(const char *const *command);
Client *client_connect_tls(const char *host, int port, const char *trusted);
void client_close(Client *client);
void client_send_bytes(Client *client, const void *bytes, size_t length);
void client_send(Client *client, const char *text);
// All up to and with `mark`.
const char *client_until(Client *client, const char *mark);
// The same, but NULL if the connection ends first.
const char *client_try_until(Client *client, const char *mark);
const char *client_exactly(Client *client, size_t length);
// All until the server closes. A NUL is returned as ␀.
const char *client_rest(Client *client);
// What `printf … | nc -N` would print.
const char *client_script(const Server *server, const char *input);

// A JSON client that has been greeted.
Client *bot_connect(const Server *server);
// Sends a request, written with ' for ", and returns `bot`.
Client *bot_send(Client *bot, const char *format, ...) PRINTF_LIKE(2);
const cJSON *bot_reply(Client *bot);
// The next push of that name; earlier ones are dropped.
const cJSON *bot_push(Client *bot, const char *name);
const cJSON *bot_accepted(const cJSON *reply);
#define ASK(bot, ...) bot_reply(bot_send(bot, __VA_ARGS__))
#define OK(bot, ...) bot_accepted(ASK(bot, __VA_ARGS__))

// A name that no other test has used on any server.
const char *bot_unique_name(void);
Client *bot_register(const Server *server, const char *name);
Client *bot_login(const Server *server, const char *name);
// Plays the current match, whose last reply is given, sensibly to its end; returns the last reply.
const cJSON *bot_finish(Client *bot, const cJSON *reply);
// A fair move for a view. Baseball's needs the match's `history`.
const char *bot_choose(const cJSON *view, const cJSON *history);

// A terminal user, at the first prompt.
Client *person_connect(const Server *server);
// Types a line, and returns the screen up to the next prompt, without its colours.
const char *person_type(Client *person, const char *line);
const char *without_colors(const char *text);
