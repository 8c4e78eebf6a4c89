#pragma once

#include "server/games/common/game.h"

// Reads `table->path` as `file` describes it. On false the report says why.
bool csv_table_read(DataTable *table, const DataFile *file, Report *report);
void csv_table_fini(DataTable *table);
