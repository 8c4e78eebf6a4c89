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
    bool batch_bot, batch_has_shared;
    bool unsure; // of the last write that could be repeated
};

// The schema as a list of migrations. A released step never changes: add another.
extern const char *const schema_steps[];
extern const int schema_step_count;

int64_t epoch_create(Sql *sql);
void guests_forget(Sql *sql);
void rooms_forget_matches(Sql *sql);
void accounts_fill_likenesses(Sql *sql);
void boards_move_to_bots(Sql *sql, int64_t player);
// Before the player's finished matches up to that number are deleted.
void replays_release(Sql *sql, int64_t player, int64_t last_number);
void boards_remove_player(Sql *sql, int64_t player);

// Zeroed is a first try.
typedef struct {
    int64_t give_up_at;
} Repeat;

// For a write that is safe to repeat, after each try. True if its commit went unanswered and there
// is time for another, which finds out.
bool store_should_repeat(Store *store, Repeat *repeat, StoreStatus status);

#define RETURN_REPEATED(store, try)                       \
    for (Repeat repeat = {0};;) {                         \
        StoreStatus status = (try);                       \
        if (!store_should_repeat(store, &repeat, status)) \
            return status;                                \
    }

// Ends the statements so far; `status` stands unless they failed.
static inline StoreStatus store_end(Store *store, StoreStatus status)
{
    return sql_end(store->sql) ? status : STORE_FAILED;
}
