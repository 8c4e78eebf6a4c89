#include "server/store/internal.h"

static const char accounts_and_counters[] =
    // One row for each opening of the store.
    "CREATE TABLE epochs ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  last_batch BIGINT NOT NULL);"
    "CREATE TABLE players ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  name TEXT NOT NULL,"
    "  name_key TEXT NOT NULL UNIQUE,"
    "  password_hash TEXT NOT NULL);"
    "CREATE TABLE counters ("
    "  player BIGINT NOT NULL,"
    "  name TEXT NOT NULL,"
    "  value BIGINT NOT NULL,"
    "  PRIMARY KEY (player, name)) WITHOUT ROWID;";

const char *const schema_steps[] = {accounts_and_counters};
const int schema_step_count = COUNT_OF(schema_steps);
