// One line an event on standard error, from any thread.
#pragma once

#include "common/memory.h"

void log_line(const char *level, const char *format, ...) PRINTF_LIKE(2);

#define log_info(...) log_line("info", __VA_ARGS__)
#define log_error(...) log_line("error", __VA_ARGS__)
