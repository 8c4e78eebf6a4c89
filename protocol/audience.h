// Who is at the other end of the main port, judged from its first bytes.
#pragma once

#include <stddef.h>

typedef enum { AUDIENCE_UNKNOWN, AUDIENCE_PERSON, AUDIENCE_SCRIPT, AUDIENCE_JSON } Audience;

enum { AUDIENCE_WAIT_MS = 150 };

// UNKNOWN means that more bytes are needed.
Audience audience_detect(const char *bytes, size_t length);
