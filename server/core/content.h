// All that is read from the data folders. Read-only once loaded.
#pragma once

#include "server/core/texts.h"
#include "server/games/game.h"

typedef struct {
    DataTable tables[GAME_MOST_FILES];
    char fingerprint[17]; // of what the tables mean, however they were saved
} GameData;

typedef struct {
    GameData games[GAME_MOST];
    Texts texts;
} Content;

// Each file of `overrides` (which may be NULL) takes the place of its namesake in `shipped`.
// Returns NULL if the report has any fault.
Content *content_load(const char *shipped, const char *overrides, Report *report);
void content_destroy(Content *content);
