// Shared by the files that implement store.h.
#pragma once

#include "server/store/sql.h"
#include "server/store/store.h"

struct Store {
    Sql *sql;
    char *location;
    int64_t epoch;
    Key secret;
    int64_t batch_player, batch_finished, batch_practiced;
    bool batch_bot;
};

// The schema as a list of migrations. A released step never changes: add another.
extern const char *const schema_steps[];
extern const int schema_step_count;

int64_t epoch_create(Sql *sql);
void accounts_fill_likenesses(Sql *sql);
void boards_move_to_bots(Sql *sql, int64_t player);
void boards_remove_player(Sql *sql, int64_t player);

// Ends the statements so far; `status` stands unless they failed.
static inline StoreStatus store_end(Store *store, StoreStatus status)
{
    return sql_end(store->sql) ? status : STORE_FAILED;
}
