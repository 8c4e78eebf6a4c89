// HTTP and WebSocket on our loop. The folder web/ has them, through libwebsockets, and
// web_absent.c stands in for a build without it.
#pragma once

#include "server/net/connection.h"
#include "server/net/ports.h"
#include "server/net/tls.h"

typedef struct Web Web;

extern const bool web_is_built;

// `*certificate` is the one in force, or NULL for good. On NULL, one line on standard error has
// said why.
Web *web_create(Connections *connections, const Ports *ports, Certificate *const *certificate);
// Takes over a socket of PORT_WEB or PORT_METRICS, and its peer. With `from_proxy`, its requests
// may say who the client really is.
void web_adopt(Web *web, int descriptor, Port port, Peer peer, bool from_proxy);
// When no connection is left. The loop must run until idle between these two.
void web_close(Web *web);
void web_destroy(Web *web);
