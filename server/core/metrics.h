#pragma once

#include "server/core/arcade.h"

// Appends the arcade's figures in Prometheus's text format.
void metrics_write(const Arcade *arcade, Buffer *out);
