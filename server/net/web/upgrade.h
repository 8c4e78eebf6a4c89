// Who may turn an HTTP request into a WebSocket, and who the client behind a proxy is.
#pragma once

#include "server/net/connection/connection.h"
#include "server/net/web/http_request.h"

// `others` lists further origins, and may be NULL.
bool upgrade_has_own_origin(HttpRequest *request, const char *others);
// Otherwise all whom a proxy on this machine passes on would count as local, and as encrypted.
void upgrade_heed_proxy(HttpRequest *request, Connection *connection);
