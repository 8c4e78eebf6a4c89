// The web page's files, in memory, and for each language the text rows that it can show itself.
#pragma once

#include "server/core/texts.h"

typedef struct {
    char *path; // as in a URL
    const char *type;
    Buffer bytes;
} SiteFile;

typedef struct {
    Buffer files; // SiteFile
} Site;

// `folders` ends with NULL, and a file of a later one replaces its namesake.
void site_load(Site *site, const char *const *folders, const Texts *texts, Report *report);
void site_fini(Site *site);
const SiteFile *site_find(const Site *site, const char *path);
