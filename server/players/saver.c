#include "server/players/saver.h"

#include "common/log.h"
#include "server/players/player.h"
#include "server/store/internal.h"

enum { GATHER_MS = 100, RETRY_MS = 250 };

// A batch of about the first size takes some tens of milliseconds to write.
enum { LARGE_BATCH = 512 << 10, LARGE_SHARE = 16 << 10 };

typedef struct Batch {
    Job job;
    Players *players;
    int64_t number;
    uint64_t made_at;
    Buffer changes; // Changes
    Buffer rated;   // RatedResult
    List parts;
    bool last_try;
    StoreStatus status;
    char error[256];
} Batch;

static void destroy_parts(List *parts)
{
    LIST_EACH (parts, BatchPart, link, part)
        part->destroy(part);
    *parts = (List){0};
}

static void batch_destroy(Batch *batch)
{
    BUFFER_EACH (&batch->changes, Changes, changes) {
        player_release(changes->player);
        changes_fini(changes, &batch->players->runtime->memory);
    }
    buffer_fini(&batch->changes);
    buffer_fini(&batch->rated);
    destroy_parts(&batch->parts);
    free(batch);
}

static Batch *batch_create(Players *players)
{
    Saver *saver = &players->saver;
    Batch *batch = memory_zeroed(sizeof *batch);
    batch->players = players;
    batch->number = saver->committed + 1;
    batch->made_at = players->runtime->deadlines.now;
    if (saver->expects_parts)
        players->hooks->add_parts(players);
    saver->expects_parts = false;
    batch->parts = saver->parts;
    saver->parts = (List){0};
    batch->rated = saver->rated;
    saver->rated = (Buffer){0};
    saver->hurried = false;
    saver->unbatched_bytes = 0;
    LIST_EACH (&saver->dirty, Registration, dirty, registration) {
        list_remove(&saver->dirty, &registration->dirty);
        registration->last_batch = batch->number;
        registration->unbatched_bytes = 0;
        *BUFFER_PUSH(&batch->changes, Changes) = changes_take(registration->player);
    }
    BUFFER_EACH (&batch->changes, Changes, changes)
        if (changes->player->registration->spread_over_batches)
            list_append(&saver->dirty, &changes->player->registration->dirty);
    return batch;
}

static void write_batch(Job *job)
{
    Batch *batch = CONTAINER_OF(job, Batch, job);
    Store *store = batch->players->runtime->store;
    if (store_batch_begin(store, batch->number)) {
        LIST_EACH (&batch->parts, BatchPart, link, part)
            part->write(part, store);
        BUFFER_EACH (&batch->rated, RatedResult, result)
            rated_result_write(result, store);
        BUFFER_EACH (&batch->changes, Changes, changes)
            changes_write(changes, store);
    }
    batch->status = store_batch_end(store);
    BUFFER_EACH (&batch->changes, Changes, changes)
        if (batch->status == STORE_OK)
            batch->status = changes_read_back(changes, store);
    if (batch->status != STORE_OK)
        SET_STRING(batch->error, store_error(store));
}

void saver_note_failure(Saver *saver, const char *error)
{
    if (!saver->failure_logged)
        log_error("store_failed", "the store fails (%s); play goes on from memory", error);
    saver->failure_logged = true;
}

static void send_batch(Deadline *deadline);

static void on_failed(Players *players, const Batch *batch)
{
    Saver *saver = &players->saver;
    saver_note_failure(saver, batch->error);
    players->runtime->meter.flush_failures++;
    saver->gave_up = batch->last_try;
    if (!saver->gave_up)
        deadline_set(&players->runtime->deadlines, &saver->deadline, RETRY_MS, send_batch);
}

static bool has_unbatched(const Saver *saver)
{
    return saver->dirty.count || saver->rated.length || saver->parts.count || saver->expects_parts;
}

// Those who have an account in memory hear of every write to it that was not their own.
static void tell_holders(Players *players, const Batch *batch)
{
    Buffer ids = {0};
    BUFFER_EACH (&batch->rated, RatedResult, result)
        buffer_append(&ids, result->players, sizeof result->players);
    BUFFER_EACH (&batch->changes, Changes, changes)
        if (changes->lease == STORE_ANY_LEASE || (changes->lost && changes->finished.length))
            *BUFFER_PUSH(&ids, int64_t) = changes->id;
    BUFFER_EACH (&ids, int64_t, id) {
        Player *player = player_find_account(players, *id);
        if (player && player->registration->refreshed_in != batch->number)
            saver_refresh(player);
    }
    if (ids.length)
        players->hooks->written_for_others(players, BUFFER_SPAN(&ids, int64_t));
    buffer_fini(&ids);
}

static void on_committed(Players *players, Batch *batch)
{
    Saver *saver = &players->saver;
    if (saver->failure_logged)
        log_info("store_recovered", "the store works again");
    saver->failure_logged = false;
    meter_time(&players->runtime->meter.flush_delay,
               players->runtime->deadlines.now - batch->made_at);
    BUFFER_EACH (&batch->changes, Changes, changes)
        changes_take_read_back(changes);
    BUFFER_EACH (&batch->changes, Changes, changes)
        if (changes->lost)
            players->hooks->lease_lost(changes->player);
    tell_holders(players, batch);
    saver->committed = batch->number;
    saver->batch = NULL;
    batch_destroy(batch);
    // With no deadline left, it came due while this batch was in flight.
    if (has_unbatched(saver) &&
        (saver->hurried || players->runtime->stopping || !deadline_is_set(&saver->deadline)))
        saver_hurry(players);
}

static void on_written(Job *job)
{
    Batch *batch = CONTAINER_OF(job, Batch, job);
    Players *players = batch->players;
    players->saver.in_flight = false;
    players->saver.failing = batch->status != STORE_OK;
    if (players->saver.failing)
        on_failed(players, batch);
    else
        on_committed(players, batch);
    players->hooks->batch_ended(players);
}

static void send_batch(Deadline *deadline)
{
    Players *players = CONTAINER_OF(deadline, Players, saver.deadline);
    Saver *saver = &players->saver;
    if (saver->in_flight || saver_is_idle(saver))
        return;
    if (!saver->batch)
        saver->batch = batch_create(players);
    saver->batch->job = (Job){.run = write_batch, .done = on_written};
    saver->batch->last_try = players->runtime->stopping;
    saver->in_flight = true;
    job_submit(players->runtime, &saver->batch->job, LANE_STORE, NULL);
}

// The time runs from the first change.
static void note_change(Players *players)
{
    Saver *saver = &players->saver;
    if (!has_unbatched(saver) && !deadline_is_set(&saver->deadline))
        deadline_set(&players->runtime->deadlines, &saver->deadline, GATHER_MS, send_batch);
}

void saver_touch(Player *player)
{
    if (!player->registration)
        return;
    note_change(player->players);
    list_include(&player->players->saver.dirty, &player->registration->dirty);
}

void saver_add_part(Players *players, BatchPart *part)
{
    note_change(players);
    list_append(&players->saver.parts, &part->link);
}

void saver_expect_parts(Players *players)
{
    note_change(players);
    players->saver.expects_parts = true;
}

void saver_add_rated(Players *players, const RatedResult *result)
{
    note_change(players);
    *BUFFER_PUSH(&players->saver.rated, RatedResult) = *result;
    for (int seat = 0; seat < 2; seat++) {
        Player *player = player_find_account(players, result->players[seat]);
        if (player)
            saver_refresh(player);
    }
    saver_hurry(players);
}

void saver_refresh(Player *player)
{
    if (!player->registration)
        return;
    player->registration->pending.refreshes = true;
    saver_touch(player);
    saver_hurry(player->players);
}

bool saver_is_refreshing(const Player *player)
{
    const Registration *registration = player->registration;
    return registration && (registration->pending.refreshes || registration->refreshing) &&
           !player->players->saver.failing;
}

void saver_add_bytes(Player *player, size_t bytes)
{
    if (!player->registration)
        return;
    player->registration->unbatched_bytes += bytes;
    player->players->saver.unbatched_bytes += bytes;
}

bool saver_is_flooded_by(const Player *player)
{
    const Saver *saver = &player->players->saver;
    return saver->unbatched_bytes > LARGE_BATCH && !saver->failing && player->registration &&
           player->registration->unbatched_bytes > LARGE_SHARE;
}

void saver_hurry(Players *players)
{
    Saver *saver = &players->saver;
    saver->hurried = true;
    if (!saver->in_flight && (!saver->failing || players->runtime->stopping))
        deadline_set(&players->runtime->deadlines, &saver->deadline, 0, send_batch);
}

int64_t saver_await(const Player *player)
{
    Saver *saver = &player->players->saver;
    if (!saver_needs(player))
        return 0;
    if (!list_holds(&saver->dirty, &player->registration->dirty))
        return player->registration->last_batch;
    player->registration->spread_over_batches = false;
    if (!saver->hurried)
        saver_hurry(player->players);
    return saver->committed + (saver->batch ? 2 : 1);
}

bool saver_needs(const Player *player)
{
    const Saver *saver = &player->players->saver;
    const Registration *registration = player->registration;
    return registration && (registration->last_batch > saver->committed ||
                            list_holds(&saver->dirty, &registration->dirty));
}

bool saver_is_idle(const Saver *saver)
{
    return saver->gave_up || (!saver->batch && !has_unbatched(saver));
}

void saver_fini(Players *players)
{
    deadline_cancel(&players->runtime->deadlines, &players->saver.deadline);
    Saver *saver = &players->saver;
    saver->committed = INT64_MAX;
    buffer_fini(&saver->rated);
    destroy_parts(&saver->parts);
    if (saver->batch)
        batch_destroy(saver->batch);
    LIST_EACH (&saver->dirty, Registration, dirty, registration) {
        list_remove(&saver->dirty, &registration->dirty);
        player_release(registration->player);
    }
}
