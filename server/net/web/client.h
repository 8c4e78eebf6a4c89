// Shared by the files that implement web.h.
#pragma once

#include <libwebsockets.h>

#include "server/net/web.h"

struct Web {
    Connections *connections;
    const Ports *ports;
    Certificate *const *certificate;
    struct lws_context *context;
    struct lws_vhost *page, *metrics;
    Buffer scratch;
};

// Its connection stays in STAGE_ARRIVING for as long as it speaks HTTP.
typedef struct {
    Web *web;
    struct lws *wsi; // NULL once libwebsockets has begun to close it
    Port port;
    bool from_proxy;
    Connection connection;
} WebClient;

extern const Transport websocket_transport;

// These return what the libwebsockets callback should.
int http_answer(WebClient *client, const char *path);
int http_check_upgrade(WebClient *client);
void websocket_receive(WebClient *client, const char *bytes, size_t length);
int websocket_on_writable(WebClient *client);

// A copy with the room before it that lws_write() needs, valid until the next call.
static inline unsigned char *web_with_headroom(Web *web, const char *bytes, size_t length)
{
    return memcpy(buffer_reserve(&web->scratch, LWS_PRE + length) + LWS_PRE, bytes, length);
}
