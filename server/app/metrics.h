#pragma once

#include "server/app/app.h"

// Appends the server's figures in Prometheus's text format.
void metrics_write(const App *app, Buffer *out);
