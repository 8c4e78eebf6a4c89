#pragma once

#include "server/core/session.h"

// The first line of a JSON connection.
void hello_send(Session *session);
