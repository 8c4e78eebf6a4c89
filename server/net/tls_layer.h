// TLS as a connection's layer. The handshake, which takes milliseconds, runs off the loop.
#pragma once

#include "server/net/connection/connection.h"
#include "server/net/tls.h"

// Once the handshake is done, a connection without an opener begins as one on the main port does.
void tls_layer_begin(Connection *connection, Certificate *certificate);
