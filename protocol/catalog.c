#include "protocol/catalog.h"

#include <stdlib.h>

#include "common/sheet.h"
#include "common/unicode.h"

typedef struct {
    Catalog *table;
    const char *path;
    Report *report;
    size_t count;
} Reading;

static size_t first_not_before(const Catalog *table, const char *id)
{
    size_t low = 0, high = BUFFER_COUNT(&table->rows, CatalogRow);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(BUFFER_ITEMS(&table->rows, CatalogRow)[middle].id, id) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

CatalogRow *catalog_range(const Catalog *table, const char *prefix, size_t *count)
{
    CatalogRow *rows = BUFFER_ITEMS(&table->rows, CatalogRow);
    size_t first = first_not_before(table, prefix), end = first, length = strlen(prefix);
    while (end < BUFFER_COUNT(&table->rows, CatalogRow) &&
           strncmp(rows[end].id, prefix, length) == 0)
        end++;
    *count = end - first;
    return *count ? rows + first : NULL;
}

CatalogRow *catalog_find(const Catalog *table, const char *id)
{
    CatalogRow *rows = BUFFER_ITEMS(&table->rows, CatalogRow);
    size_t at = first_not_before(table, id);
    return at < BUFFER_COUNT(&table->rows, CatalogRow) && !strcmp(rows[at].id, id) ? rows + at
                                                                                   : NULL;
}

static void row_fini(CatalogRow *row)
{
    free(row->id);
    free(row->text);
    free(row->path);
}

static void on_row(void *context, int line, char **cells)
{
    Reading *reading = context;
    if (!*cells[0]) {
        if (*cells[1])
            report_fault(reading->report, reading->path, line, "a text without an id");
        return;
    }
    CatalogRow row = {unicode_fold(cells[0]), memory_string(cells[1]), memory_string(reading->path),
                      line, false};
    CatalogRow *earlier = catalog_find(reading->table, row.id);
    reading->count++;
    if (!earlier) {
        size_t offset = first_not_before(reading->table, row.id) * sizeof row;
        buffer_splice(&reading->table->rows, offset, 0, &row, sizeof row);
        return;
    }
    if (strcmp(earlier->path, row.path) == 0 && strcmp(earlier->text, row.text) != 0)
        report_fault(reading->report, row.path, line, "\"%s\" has another text on line %d", row.id,
                     earlier->line);
    if (*row.text) {
        row_fini(earlier);
        *earlier = row;
    } else {
        row_fini(&row);
    }
}

void catalog_read(Catalog *table, const char *path, Report *report)
{
    static const char *const columns[] = {"id", "text", NULL};
    Reading reading = {.table = table, .path = path, .report = report};
    if (sheet_read(path, columns, on_row, &reading, report))
        report_note(report, path, 0, "%zu texts", reading.count);
}

void catalog_fini(Catalog *table)
{
    for (size_t i = 0; i < BUFFER_COUNT(&table->rows, CatalogRow); i++)
        row_fini(&BUFFER_ITEMS(&table->rows, CatalogRow)[i]);
    buffer_fini(&table->rows);
}
