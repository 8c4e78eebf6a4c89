// A connection's turns at its input, which passes from the transport through any layers, to an
// opener at first and then to the session.
#pragma once

#include "server/net/connection/connection.h"

// It is ready for lines. With AUDIENCE_UNKNOWN, the first bytes decide.
void connection_begin(Connection *connection, Audience audience);
// Goes on with input that waits, or else reads, if it is `readable`.
void connection_take_turn(Connection *connection);
void layer_pass_up(Layer *layer, const char *bytes, size_t length);
// The peer will send no more.
void connection_receive_end(Connection *connection);
