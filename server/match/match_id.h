// A match's id is the store's epoch and a number within it. Its name is both, written `3-17`.
#pragma once

#include "server/games/common/game.h"

typedef struct {
    char text[MATCH_NAME_SIZE];
} MatchName;

int64_t match_id_before_first(int64_t epoch);
MatchName match_name(int64_t id);
// 0 if it is not a match's name.
int64_t match_id_of(const char *name);
