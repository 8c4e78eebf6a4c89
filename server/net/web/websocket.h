// WebSocket as a connection's layer, through wslay: each message is one line.
#pragma once

#include "server/net/connection/connection.h"

bool websocket_key_is_sound(const char *key);
// Answers the request that had this key, and begins a session of JSON.
void websocket_begin(Connection *connection, const char *key);
