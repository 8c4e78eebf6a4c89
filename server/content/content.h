// All that is read from the data folders. Read-only once loaded.
#pragma once

#include "server/content/web_assets.h"
#include "server/match/match.h"
#include "server/scores/badges.h"

typedef struct {
    GameData games[GAME_MOST];
    Badges badges;
    Languages languages;
    WebAssets assets;
    char *shipped, *overrides; // the folders, for reading them again
    Span messages;             // borrowed: all that need a row of text
    size_t users;              // its owner, and each job that may still read it
} Content;

// Each file of `overrides` (which may be NULL) takes the place of its namesake in `shipped`.
// Returns NULL if the report has any fault.
Content *content_load(const char *shipped, const char *overrides, Span messages, Report *report);
// Destroys it behind its last user.
void content_release(Content *content);
