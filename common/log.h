// One line an event on standard error, from any thread. Never give it a password, token or key.
#pragma once

#include "common/memory.h"

typedef enum { LOG_TEXT, LOG_JSON } LogFormat;

typedef struct {
    const char *level, *event;
    const char *name, *address; // whom it is about; NULL or empty is left out
} LogEntry;

extern const char *const log_format_names[];

// Before any thread starts.
void log_set_format(LogFormat format);
void log_write(const LogEntry *entry, const char *format, ...) PRINTF_LIKE(2);

#define log_info(event, ...) log_write(&(LogEntry){"info", event}, __VA_ARGS__)
#define log_error(event, ...) log_write(&(LogEntry){"error", event}, __VA_ARGS__)
