// A wrong password counts against the limits of every node.
#pragma once

#include "server/cluster/cluster.h"

extern const NodeMessage node_message_wrong_guess;

// This node has counted it already. `account` is the name's key.
void wrong_guess_share(const Session *session, const char *account);
