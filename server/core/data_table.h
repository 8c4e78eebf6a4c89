#pragma once

#include "server/games/game.h"

// Reads `table->path` as `file` describes it. On false the report says why.
bool data_table_read(DataTable *table, const DataFile *file, Report *report);
void data_table_fini(DataTable *table);
