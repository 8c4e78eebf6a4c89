// Argon2id over the password's trimmed NFKC form, so that any keyboard or input method can type it
// again. Both take about 50 ms and 64 MiB: call them on the hash lane.
#pragma once

#include <stdbool.h>

#include "server/store/store.h"

enum { PASSWORD_FEWEST = 8, PASSWORD_MOST = 128 };

typedef struct {
    char text[PASSWORD_MOST * 4 + 1];
} Password;

typedef enum { PASSWORD_UNCHECKED, PASSWORD_WRONG, PASSWORD_RIGHT } PasswordCheck;

// False if memory is short.
bool password_hash(const Password *password, Secrets *secrets);
// PASSWORD_UNCHECKED if memory is short.
PasswordCheck password_check(const Password *password, const Secrets *secrets);
