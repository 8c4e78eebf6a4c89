// The web page's files, in memory, and for each language the text rows that it can show itself.
#pragma once

#include "server/content/languages.h"

typedef struct {
    char *path; // as in a URL
    const char *type;
    Buffer bytes;
} WebAsset;

typedef struct {
    Buffer files; // SiteFile
} WebAssets;

// `folders` ends with NULL, and a file of a later one replaces its namesake.
void web_assets_load(WebAssets *assets, const char *const *folders, const Languages *languages,
                     Report *report);
void web_assets_fini(WebAssets *assets);
const WebAsset *web_assets_find(const WebAssets *assets, const char *path);
