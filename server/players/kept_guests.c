#include "server/players/kept_guests.h"

#include "server/players/loader.h"
#include "server/players/results.h"

typedef struct {
    BatchPart part;
    MemoryBudget *memory;
    Changes changes;
} KeptGuest;

static void write_guest(BatchPart *part, Store *store)
{
    const Changes *changes = &((KeptGuest *)part)->changes;
    store_batch_guest(store, changes->id);
    changes_write_contents(changes, store);
}

static void destroy(BatchPart *part)
{
    KeptGuest *kept = (KeptGuest *)part;
    changes_fini(&kept->changes, kept->memory);
    free(kept);
}

static void save(Player *guest)
{
    KeptGuest *kept = memory_zeroed(sizeof *kept);
    *kept = (KeptGuest){{.write = write_guest, .destroy = destroy},
                        &guest->players->runtime->memory,
                        {.id = guest->id, .has_ignored = guest->ignored.length > 0}};
    Counters none = {0};
    counters_diff(&guest->counters, &none, &kept->changes.counters);
    counters_fini(&none);
    buffer_append(&kept->changes.ignored, guest->ignored.data, guest->ignored.length);
    guest->players->open_matches -= guest->matches.count;
    guest->current = NULL;
    LIST_EACH (&guest->matches, Match, link, match) {
        list_remove(&guest->matches, &match->link);
        *BUFFER_PUSH(&kept->changes.open, Match *) = match;
    }
    saver_add_part(guest->players, &kept->part);
}

void kept_guests_save(Players *players)
{
    for (Player *player = players->by_id; player; player = player->hh.next)
        if (player->grace && !player->registration)
            save(player);
}

static StoreStatus load(Players *players, int64_t id)
{
    Loader loader = {0};
    StoreStatus status = STORE_OK;
    while (status == STORE_OK && !loader.complete)
        status = loader_step(&loader, players->runtime->store, players->runtime->content, id);
    Player *guest = player_restore_guest(players, id);
    LIST_EACH (&loader.matches, Match, link, match)
        match->saved_events = match->saved_moves = 0;
    loader_hand_over(&loader, guest);
    guest->counters = loader.counters;
    loader.counters = (Counters){0};
    loader_fini(&loader);
    results_recount_badges(guest);
    grace_allow(guest);
    grace_begin(guest);
    return status;
}

StoreStatus kept_guests_load(Players *players)
{
    Store *store = players->runtime->store;
    Buffer ids = {0};
    StoreStatus status = store_read_guests(store, &ids);
    BUFFER_EACH (&ids, int64_t, id)
        if (status == STORE_OK)
            status = load(players, *id);
    if (status == STORE_OK && ids.length)
        status = store_forget_guests(store);
    buffer_fini(&ids);
    return status;
}
