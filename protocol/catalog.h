// The rows of the `id,text` files, as read. A zeroed table is empty.
#pragma once

#include "common/report.h"

#include <stdbool.h>

typedef struct {
    char *id, *text;
    char *path;
    int line;
    bool used; // by some template or alias
} CatalogRow;

typedef struct {
    Buffer rows; // TextRow, in order of id
} Catalog;

// Adds a file; its rows replace those of earlier files, but for those with no text.
void catalog_read(Catalog *table, const char *path, Report *report);
void catalog_fini(Catalog *table);
CatalogRow *catalog_find(const Catalog *table, const char *id);
// The rows whose id starts with `prefix`.
CatalogRow *catalog_range(const Catalog *table, const char *prefix, size_t *count);
