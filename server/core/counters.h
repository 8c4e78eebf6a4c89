// A player's numbers. In memory each game's are a struct; in the store each has a name, such as
// `rogue.gained.luck`.
#pragma once

#include "server/games/game.h"
#include "server/store/store.h"

typedef struct {
    char *name;
    size_t index; // in the game's struct, seen as an array of int64_t
    Merge merge;
} CounterName;

typedef struct {
    Buffer names; // CounterName
    size_t size;  // of the struct
} CounterNames;

// Zeroed is a player who has done nothing.
typedef struct {
    int64_t *of[GAME_MOST]; // each made on first use
} Counters;

void counter_names_init(CounterNames *names, const Game *game);
void counter_names_fini(CounterNames *names);

// In these, `names` is the array that has an entry for each game.

int64_t *counters_of(Counters *counters, const CounterNames *names, int game);
// On the store's thread. A name that no game has is ignored, and so stays in the store as it is.
StoreStatus counters_load(Counters *counters, const CounterNames *names, Store *store,
                          int64_t player);
// Appends a CounterChange for each difference from `saved`, which then catches up.
void counters_diff(const Counters *counters, Counters *saved, const CounterNames *names,
                   int64_t player, Buffer *changes);
void counters_copy(Counters *copy, const Counters *counters, const CounterNames *names);
void counters_fini(Counters *counters);
