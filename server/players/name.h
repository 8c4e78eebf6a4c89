// Players' names.
#pragma once

#include "protocol/refusal.h"
#include "server/store/store.h"

enum { NAME_FEWEST = 2, NAME_MOST = 20 };

typedef struct {
    char shown[STORE_NAME_SIZE];  // NFKC
    char key[NAME_MOST * 12 + 1]; // without letter case too; no two players share one
} Name;

extern const Message refusal_bad_name, refusal_name_taken, refusal_no_player;

bool name_parse(const char *text, Name *name, Refusal *refusal);
// Whether a new player would pass for a guest, a house bot or the server under this name.
bool name_is_reserved(const Name *name);
