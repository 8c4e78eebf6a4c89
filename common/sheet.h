// A CSV file as a spreadsheet saves it: UTF-8 with or without a BOM, any line ends, commas,
// semicolons or tabs, a title above the header, empty rows, and columns in any order or case.
#pragma once

#include <stdbool.h>

#include "common/report.h"

enum { SHEET_MOST_COLUMNS = 16, SHEET_MOST_BYTES = 16 << 20 };

// `cells` are in the order of the columns asked for, trimmed, and last for this call only.
typedef void SheetRowFn(void *context, int line, char **cells);

// `columns` ends with NULL; the file's other columns are ignored. Returns whether the whole file
// could be read as a table; every fault goes to `report`.
bool sheet_read(const char *path, const char *const *columns, SheetRowFn *on_row, void *context,
                Report *report);

// Whether a cell is `name`, taking spaces and hyphens for underscores and ignoring case.
bool sheet_cell_is(const char *cell, const char *name);
