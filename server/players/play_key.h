// A play key logs a person in where a password may not travel. At 76 random bits, SHA-256 may
// store it.
#pragma once

#include "server/players/token.h"

typedef struct {
    char text[sizeof "xxxx-xxxx-xxxx-xxxx"];
} PlayKey;

// Writes its hash to `hash`, which has the size of a TokenHash.
PlayKey play_key_make(char *hash);
// These two pass over letter case, hyphens and spaces.
bool play_key_is_shaped(const char *text);
bool play_key_matches(const char *text, const char *hash);
