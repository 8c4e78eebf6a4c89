#include "server/core/counters.h"

#include <assert.h>
#include <stdlib.h>

static void add_names(CounterNames *names, const Message *message, const char *prefix,
                      size_t offset)
{
    FIELD_EACH (message, field) {
        char *name = memory_format("%s.%s", prefix, field->name);
        if (field->type == FIELD_OBJECT) {
            add_names(names, field->message, name, offset + field->offset);
            free(name);
        } else {
            assert(field->type == FIELD_INT && field->size == sizeof(int64_t));
            *BUFFER_PUSH(&names->names, CounterName) =
                (CounterName){name, (offset + field->offset) / sizeof(int64_t), field->merge};
        }
    }
}

void counter_names_init(CounterNames *names, const Game *game)
{
    *names = (CounterNames){.size = game->counters->size};
    add_names(names, game->counters, game->name, 0);
}

void counter_names_fini(CounterNames *names)
{
    for (size_t i = 0; i < BUFFER_COUNT(&names->names, CounterName); i++)
        free(BUFFER_ITEMS(&names->names, CounterName)[i].name);
    buffer_fini(&names->names);
}

int64_t *counters_of(Counters *counters, const CounterNames *names, int game)
{
    if (!counters->of[game])
        counters->of[game] = memory_zeroed(names[game].size);
    return counters->of[game];
}

typedef struct {
    Counters *counters;
    const CounterNames *names;
} Loading;

static void on_counter(void *context, const char *name, int64_t value)
{
    const Loading *loading = context;
    const CounterNames *names = loading->names;
    for (int game = 0; game < (int)game_count; game++) {
        for (size_t i = 0; i < BUFFER_COUNT(&names[game].names, CounterName); i++) {
            const CounterName *counter = &BUFFER_ITEMS(&names[game].names, CounterName)[i];
            if (strcmp(counter->name, name) == 0) {
                counters_of(loading->counters, names, game)[counter->index] = value;
                return;
            }
        }
    }
}

StoreStatus counters_load(Counters *counters, const CounterNames *names, Store *store,
                          int64_t player)
{
    return store_read_counters(store, player, on_counter, &(Loading){counters, names});
}

void counters_diff(const Counters *counters, Counters *saved, const CounterNames *names,
                   int64_t player, Buffer *changes)
{
    static const StoreMerge merges[] = {[MERGE_SUM] = STORE_ADD,
                                        [MERGE_MAX] = STORE_KEEP_MAX,
                                        [MERGE_MIN] = STORE_KEEP_MIN,
                                        [MERGE_LATEST] = STORE_SET};
    for (int game = 0; game < (int)game_count; game++) {
        const int64_t *now = counters->of[game];
        for (size_t i = 0; now && i < BUFFER_COUNT(&names[game].names, CounterName); i++) {
            const CounterName *counter = &BUFFER_ITEMS(&names[game].names, CounterName)[i];
            int64_t value = now[counter->index],
                    *before = &counters_of(saved, names, game)[counter->index];
            if (value == *before)
                continue;
            *BUFFER_PUSH(changes, CounterChange) =
                (CounterChange){player, counter->name, merges[counter->merge],
                                counter->merge == MERGE_SUM ? value - *before : value};
            *before = value;
        }
    }
}

void counters_copy(Counters *copy, const Counters *counters, const CounterNames *names)
{
    for (size_t game = 0; game < game_count; game++)
        copy->of[game] =
            counters->of[game] ? memory_copy(counters->of[game], names[game].size) : NULL;
}

void counters_fini(Counters *counters)
{
    for (size_t game = 0; game < game_count; game++)
        free(counters->of[game]);
    *counters = (Counters){0};
}
