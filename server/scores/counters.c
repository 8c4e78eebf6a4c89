#include "server/scores/counters.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/store/internal.h"

#define RATED_WITH "rated_with."

static const Message ranked_part = {
    PART(Ranked, FIELD(Ranked, played, AS_INT), FIELD(Ranked, points, AS_INT))};

#define LATEST(name, Type, member) FIELD_NAMED(name, Type, member, AS_INT, .merge = MERGE_LATEST)

static const Message daily_part = {
    PART(Daily, FIELD(Daily, played, AS_INT), LATEST("streak", Daily, streak),
         FIELD(Daily, best_streak, AS_INT, .merge = MERGE_MAX), LATEST("day", Daily, day))};

static const Message together_part = {
    PART(Together, FIELD(Together, played, AS_INT), FIELD(Together, won, AS_INT))};

static const Message rating_part = {
    PART(Rating, FIELD(Rating, played, AS_INT), LATEST("rating", Rating, rating),
         LATEST("deviation", Rating, deviation), LATEST("volatility", Rating, volatility),
         LATEST("day", Rating, day), LATEST("rival1", Rating, rivals[0]),
         LATEST("rival2", Rating, rivals[1]), LATEST("rival3", Rating, rivals[2]),
         LATEST("rival4", Rating, rivals[3]), LATEST("rival5", Rating, rivals[4]))};

static const Message early_exits_part = {
    PART(EarlyExits, LATEST("recent", EarlyExits, recent), LATEST("last_at", EarlyExits, last_at))};

static const Message arena_part = {
    PART(Arena, FIELD_NAMED("ever.played", Arena, played, AS_INT),
         LATEST("ranked.played", Arena, ranked.played),
         LATEST("ranked.points", Arena, ranked.points), LATEST("started", Arena, started),
         LATEST("reported", Arena, reported), LATEST("points", Arena, points),
         LATEST("finished", Arena, finished.matches), LATEST("wins", Arena, finished.wins),
         LATEST("sum", Arena, finished.sum), LATEST("squares", Arena, finished.squares))};

static const Message standing_part = {
    PART(Standing, FIELD(Standing, ranked, AS_OBJECT(ranked_part)),
         FIELD(Standing, daily, AS_OBJECT(daily_part)),
         FIELD(Standing, together, AS_OBJECT(together_part)),
         FIELD(Standing, rating, AS_OBJECT(rating_part)),
         FIELD(Standing, early_exits, AS_OBJECT(early_exits_part)),
         FIELD(Standing, arena, AS_OBJECT(arena_part)))};

static Counter all[GAME_MOST * 96];
static size_t count;

static void list(const Message *message, const Counter *parent)
{
    FIELD_EACH (message, field) {
        Counter counter = *parent;
        size_t length = strlen(counter.name);
        snprintf(counter.name + length, sizeof counter.name - length, ".%s", field->name);
        counter.offset += field->offset;
        counter.merge = field->merge;
        if (field->type == FIELD_OBJECT) {
            list(field->message, &counter);
        } else {
            assert(field->type == FIELD_INT && field->size == sizeof(int64_t) &&
                   count < COUNT_OF(all));
            all[count++] = counter;
        }
    }
}

static void list_part(const Message *message, const Counter *root)
{
    Counter *first = &all[count];
    list(message, root);
    assert((size_t)(&all[count] - first) * sizeof(int64_t) == message->size);
    first->part_size = message->size;
}

// Before main(), so that every thread may read the list.
__attribute__((constructor)) static void list_all(void)
{
    for (int game = 0; game < (int)game_count; game++) {
        Counter root = {.game = game};
        SET_STRING(root.name, games[game]->name);
        list_part(games[game]->counters, &root);
        root.in_standing = true;
        list_part(&standing_part, &root);
    }
}

const Counter *counters_find(const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(all[i].name, name) == 0)
            return &all[i];
    return NULL;
}

void *counters_own(Counters *counters, int game)
{
    if (!counters->own[game])
        counters->own[game] = memory_zeroed(games[game]->counters->size);
    return counters->own[game];
}

Standing *counters_standing(Counters *counters, int game)
{
    if (!counters->standings)
        counters->standings = memory_zeroed(game_count * sizeof(Standing));
    return &counters->standings[game];
}

const void *counters_read_own(const Counters *counters, int game)
{
    static const GameScratch nothing;
    return counters->own[game] ? counters->own[game] : &nothing;
}

const Standing *counters_read_standing(const Counters *counters, int game)
{
    static const Standing nothing;
    return counters->standings ? &counters->standings[game] : &nothing;
}

static const char *part_of(const Counters *counters, const Counter *counter)
{
    return counter->in_standing ? (const void *)counters_read_standing(counters, counter->game)
                                : counters_read_own(counters, counter->game);
}

int64_t counters_get(const Counters *counters, const Counter *counter)
{
    return *(const int64_t *)(const void *)(part_of(counters, counter) + counter->offset);
}

static void set(Counters *counters, const Counter *counter, int64_t value)
{
    void *part = counter->in_standing ? counters_standing(counters, counter->game)
                                      : counters_own(counters, counter->game);
    *(int64_t *)(void *)((char *)part + counter->offset) = value;
}

static void set_if_rated_pair(Counters *counters, const char *name, int64_t tally)
{
    if (strncmp(name, RATED_WITH, strlen(RATED_WITH)) == 0 && tally > 0)
        rated_pairs_set(&counters->rated_pairs,
                        (RatedPair){strtoll(name + strlen(RATED_WITH), NULL, 10), tally});
}

void counters_set_named(void *counters, const char *name, int64_t value)
{
    const Counter *counter = counters_find(name);
    if (counter)
        set(counters, counter, value);
    else
        set_if_rated_pair(counters, name, value);
}

StoreStatus counters_load(Counters *counters, Store *store, int64_t player)
{
    return store_read_counters(store, player, counters_set_named, counters);
}

static bool is_same_part(const Counters *one, const Counters *other, const Counter *first)
{
    return memcmp(part_of(one, first), part_of(other, first), first->part_size) == 0;
}

static void diff_rated_pairs(const Buffer *pairs, Buffer *saved, Buffer *changes)
{
    BUFFER_EACH (pairs, RatedPair, pair)
        if (changes && pair->tally != rated_pairs_tally(saved, pair->rival))
            *BUFFER_PUSH(changes, CounterChange) =
                (CounterChange){RATED_WITH, STORE_SET, pair->tally, pair->rival,
                                rated_pairs_start_of_day(pair->tally)};
    saved->length = 0;
    if (pairs->length)
        buffer_append(saved, pairs->data, pairs->length);
}

void counters_diff(const Counters *counters, Counters *saved, Buffer *changes)
{
    static const StoreMerge merges[] = {[MERGE_SUM] = STORE_ADD,
                                        [MERGE_MAX] = STORE_KEEP_MAX,
                                        [MERGE_MIN] = STORE_KEEP_MIN,
                                        [MERGE_LATEST] = STORE_SET};
    for (const Counter *counter = all; counter < all + count; counter++) {
        if (counter->part_size && is_same_part(counters, saved, counter)) {
            counter += counter->part_size / sizeof(int64_t) - 1;
            continue;
        }
        int64_t value = counters_get(counters, counter), before = counters_get(saved, counter);
        if (value == before)
            continue;
        if (changes)
            *BUFFER_PUSH(changes, CounterChange) =
                (CounterChange){counter->name, merges[counter->merge],
                                counter->merge == MERGE_SUM ? value - before : value};
        set(saved, counter, value);
    }
    diff_rated_pairs(&counters->rated_pairs, &saved->rated_pairs, changes);
}

void counters_write_changes(const Counters *counters, Counters *known, Buffer *text)
{
    Buffer changes = {0};
    counters_diff(counters, known, &changes);
    BUFFER_EACH (&changes, CounterChange, change) {
        buffer_append_string(text, change->name);
        if (change->number)
            buffer_printf(text, "%lld", (long long)change->number);
        buffer_printf(text, " %lld ", (long long)change->value);
    }
    buffer_fini(&changes);
}

void counters_write_all(const Counters *counters, Buffer *text)
{
    Counters none = {0};
    counters_write_changes(counters, &none, text);
    counters_fini(&none);
}

static int64_t merge(Merge how, int64_t before, int64_t change)
{
    if (how == MERGE_SUM)
        return before + change;
    if (how == MERGE_MAX)
        return MAX(before, change);
    return how == MERGE_MIN && before > 0 ? MIN(before, change) : change;
}

void counters_apply(Counters *counters, const char *text)
{
    char *copy = memory_string(text), *rest = NULL;
    for (char *name = strtok_r(copy, " ", &rest), *number;
         name && (number = strtok_r(NULL, " ", &rest)); name = strtok_r(NULL, " ", &rest)) {
        const Counter *counter = counters_find(name);
        int64_t value = strtoll(number, NULL, 10);
        if (counter)
            set(counters, counter, merge(counter->merge, counters_get(counters, counter), value));
        else
            set_if_rated_pair(counters, name, value);
    }
    free(copy);
}

void counters_fini(Counters *counters)
{
    for (size_t game = 0; game < game_count; game++)
        free(counters->own[game]);
    free(counters->standings);
    buffer_fini(&counters->rated_pairs);
    *counters = (Counters){0};
}
