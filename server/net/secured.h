// TLS laid over a socket. The handshake, which takes milliseconds, runs off the loop.
#pragma once

#include "server/net/socket.h"
#include "server/net/tls.h"

// Once the handshake is done, the connection begins as one on the main port does.
void secured_begin(Socket *socket, Certificate *certificate);
