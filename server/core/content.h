// All that is read from the data folders. Read-only once loaded.
#pragma once

#include "server/core/badges.h"
#include "server/core/match.h"
#include "server/core/site.h"

typedef struct {
    GameData games[GAME_MOST];
    Badges badges;
    Texts texts;
    Site site;
    char *shipped, *overrides; // the folders, for reading them again
    size_t users;              // its owner, and each job that may still read it
} Content;

// Each file of `overrides` (which may be NULL) takes the place of its namesake in `shipped`.
// Returns NULL if the report has any fault.
Content *content_load(const char *shipped, const char *overrides, Report *report);
// Destroys it behind its last user.
void content_release(Content *content);
