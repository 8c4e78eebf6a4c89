// Clients at other addresses, without any packet leaving the test.
#pragma once

#include "tests/support/client.h"

// Moves the test into a network namespace of its own, whose only interface has these addresses
// besides loopback.
void network_isolate(const char *const *addresses);
int network_free_port(void);
// Starts HAProxy on that configuration, and waits until it listens on `port` of 127.0.0.1.
void network_start_haproxy(const char *sections, int port);
