// A load client's connection: plain, or what LOAD_TRANSPORT names. Its user sees only lines.
#pragma once

#include <stdbool.h>

#include "common/buffer.h"

typedef struct {
    int socket;
    struct ssl_st *tls;
    bool websocket;
    Buffer frames; // received, and not yet whole
} Wire;

void link_open(Wire *link, int port);
void link_send(Wire *link, const Buffer *lines);
// Reads once, and appends what came.
void link_receive(Wire *link, Buffer *lines);
