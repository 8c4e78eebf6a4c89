// The rows of the `id,text` files, as read. A zeroed table is empty.
#pragma once

#include "common/report.h"

#include <stdbool.h>

typedef struct {
    char *id, *text;
    char *path;
    int line;
    bool used; // by some template or alias
} TextRow;

typedef struct {
    Buffer rows; // TextRow, in order of id
} TextTable;

// Adds a file; its rows replace those of earlier files, but for those with no text.
void text_table_read(TextTable *table, const char *path, Report *report);
void text_table_fini(TextTable *table);
TextRow *text_table_find(const TextTable *table, const char *id);
// The rows whose id starts with `prefix`.
TextRow *text_table_range(const TextTable *table, const char *prefix, size_t *count);
