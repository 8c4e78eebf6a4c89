// HTTP and WebSocket clients.
#pragma once

#include "tests/support/client.h"

typedef struct {
    const char *head, *body;
} Response;

// `body` may be NULL.
Response web_request(Client *client, const char *method, const char *path, const char *body);
Response web_get(const Server *server, const char *port_name, const char *path);
// Returns the response's head. From a 101 on, the client sends and receives lines as messages.
const char *web_upgrade(Client *client, const char *more_headers);
// A greeted bot.
Client *web_bot(const Server *server);

// One of the figures of /metrics, or -1.
long web_metric(const Server *server, const char *name);
