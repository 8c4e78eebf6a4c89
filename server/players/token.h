// A token logs a bot in, in its password's place. It is random enough that SHA-256 may store it.
#pragma once

#include <stdbool.h>

enum { TOKEN_MOST = 16 };

typedef struct {
    char text[sizeof "ork_" + 48];
} Token;

typedef struct {
    char hex[65];
} TokenHash;

Token token_make(void);
bool token_is_shaped(const char *text);
TokenHash token_hash(const char *text);
