// A player's numbers. In memory they are structs; in the store each has a name, such as
// `rogue.gained.luck` or `rogue.daily.streak`.
#pragma once

#include "server/games/registry.h"
#include "server/scores/arena_score.h"
#include "server/scores/rated_pairs.h"
#include "server/scores/rating.h"
#include "server/store/store.h"

typedef struct {
    int64_t played, points;
} Ranked;

typedef struct {
    int64_t played, streak, best_streak;
    int64_t day; // of the last attempt
} Daily;

// Days in a row with an attempt, up to today or yesterday.
static inline int64_t daily_streak(const Daily *daily, int32_t today)
{
    return daily->day == today || daily->day == today - 1 ? daily->streak : 0;
}

typedef struct {
    int64_t played, won;
} Together;

typedef struct {
    int64_t played; // ever
    Ranked ranked;  // the last complete batch
    // Of the present batch.
    int64_t started, reported, points;
    ArenaSample finished;
} Arena;

// What is counted in every game, beside the game's own counters.
typedef struct {
    Ranked ranked;
    Daily daily;
    Together together;
    Rating rating;
    EarlyExits early_exits;
    Arena arena;
} Standing;

// Zeroed is a player who has done nothing. Each part is made on first use.
typedef struct {
    void *own[GAME_MOST]; // the games' structs
    Standing *standings;  // one for each game
    Buffer rated_pairs;   // each is the counter `rated_with.ID`
} Counters;

typedef struct {
    char name[64];
    int game;
    bool in_standing;
    size_t offset;
    size_t
        part_size; // of the struct that it is the first of, so that an unchanged one is passed over
    Merge merge;
} Counter;

// NULL if there is none.
const Counter *counters_find(const char *name);
int64_t counters_get(const Counters *counters, const Counter *counter);

void *counters_own(Counters *counters, int game);
Standing *counters_standing(Counters *counters, int game);
// These two make nothing, and give zeros for what is not there.
const void *counters_read_own(const Counters *counters, int game);
const Standing *counters_read_standing(const Counters *counters, int game);

// A CounterFn. A name that no game has is ignored, and so stays in the store as it is.
void counters_set_named(void *counters, const char *name, int64_t value);
// On the store's thread.
StoreStatus counters_load(Counters *counters, Store *store, int64_t player);
// `saved` catches up. For each difference, `changes` (which may be NULL) gets a CounterChange.
void counters_diff(const Counters *counters, Counters *saved, Buffer *changes);
// The same differences as text, for another node to apply.
void counters_write_changes(const Counters *counters, Counters *known, Buffer *text);
void counters_write_all(const Counters *counters, Buffer *text);
void counters_apply(Counters *counters, const char *text);
void counters_fini(Counters *counters);
