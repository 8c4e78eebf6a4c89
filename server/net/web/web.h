// HTTP and WebSocket. The folder web/ has them, through llhttp and wslay, and web_absent.c stands
// in for a build without those.
#pragma once

#include "server/net/connection/connection.h"
#include "server/net/connection/ports.h"

extern const bool web_is_built;

// Gives a connection of PORT_WEB or PORT_METRICS its opener. With `from_proxy`, its requests may
// say who the client really is.
void web_begin(Connection *connection, const Ports *ports, Port port, bool from_proxy);
