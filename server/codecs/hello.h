#pragma once

#include "server/session/session.h"

extern const Message hello_push;

// The first line of a JSON connection.
void hello_send(Session *session);
