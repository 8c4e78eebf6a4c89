#include "server/core/saver.h"

#include "common/log.h"
#include "server/core/admission.h"
#include "server/core/holds.h"
#include "server/core/player.h"
#include "server/core/task.h"

enum { GATHER_MS = 100, RETRY_MS = 250 };

// A batch of about the first size takes some tens of milliseconds to write.
enum { LARGE_BATCH = 512 << 10, LARGE_SHARE = 16 << 10 };

typedef struct Batch {
    Job job;
    Arcade *arcade;
    int64_t number;
    uint64_t made_at;
    Buffer changes; // Changes
    bool last_try;
    StoreStatus status;
    char error[256];
} Batch;

static void batch_destroy(Batch *batch)
{
    BUFFER_EACH (&batch->changes, Changes, changes)
        changes_fini(changes, &batch->arcade->saver);
    buffer_fini(&batch->changes);
    free(batch);
}

static Batch *batch_create(Arcade *arcade)
{
    Saver *saver = &arcade->saver;
    Batch *batch = memory_zeroed(sizeof *batch);
    batch->arcade = arcade;
    batch->number = saver->committed + 1;
    batch->made_at = arcade->deadlines.now;
    saver->hurried = false;
    saver->unbatched_bytes = 0;
    LIST_EACH (&saver->dirty, Registration, dirty, registration) {
        list_remove(&saver->dirty, &registration->dirty);
        registration->last_batch = batch->number;
        registration->unbatched_bytes = 0;
        *BUFFER_PUSH(&batch->changes, Changes) = changes_take(registration->player);
    }
    BUFFER_EACH (&batch->changes, Changes, changes)
        if (changes->player->registration->gradual)
            list_append(&saver->dirty, &changes->player->registration->dirty);
    return batch;
}

static void write_batch(Job *job)
{
    Batch *batch = CONTAINER_OF(job, Batch, job);
    Store *store = batch->arcade->store;
    if (store_batch_begin(store, batch->number)) {
        BUFFER_EACH (&batch->changes, Changes, changes)
            changes_write(changes, store);
    }
    batch->status = store_batch_end(store);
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

static void on_failed(Arcade *arcade, const Batch *batch)
{
    Saver *saver = &arcade->saver;
    saver_note_failure(saver, batch->error);
    arcade->meter.flush_failures++;
    saver->gave_up = batch->last_try;
    if (!saver->gave_up)
        deadline_set(&arcade->deadlines, &saver->deadline, RETRY_MS, send_batch);
}

static void on_committed(Arcade *arcade, Batch *batch)
{
    Saver *saver = &arcade->saver;
    if (saver->failure_logged)
        log_info("store_recovered", "the store works again");
    saver->failure_logged = false;
    meter_time(&arcade->meter.flush_delay, arcade->deadlines.now - batch->made_at);
    BUFFER_EACH (&batch->changes, Changes, changes) {
        if (changes->lost) {
            holds_forfeit(arcade, changes->id);
            admission_lose(changes->player);
        }
    }
    saver->committed = batch->number;
    saver->batch = NULL;
    BUFFER_EACH (&batch->changes, Changes, changes)
        player_release(changes->player);
    batch_destroy(batch);
    holds_release(arcade);
    // With no deadline left, it came due while this batch was in flight.
    if (saver->dirty.count &&
        (saver->hurried || arcade->stopping || !deadline_is_set(&saver->deadline)))
        saver_hurry(arcade);
}

static void on_written(Job *job)
{
    Batch *batch = CONTAINER_OF(job, Batch, job);
    Arcade *arcade = batch->arcade;
    arcade->saver.in_flight = false;
    arcade->saver.failing = batch->status != STORE_OK;
    if (arcade->saver.failing)
        on_failed(arcade, batch);
    else
        on_committed(arcade, batch);
    tasks_resume_after_save(arcade);
}

static void send_batch(Deadline *deadline)
{
    Arcade *arcade = CONTAINER_OF(deadline, Arcade, saver.deadline);
    Saver *saver = &arcade->saver;
    if (saver->in_flight || saver_is_idle(saver))
        return;
    if (!saver->batch)
        saver->batch = batch_create(arcade);
    saver->batch->job = (Job){.run = write_batch, .done = on_written};
    saver->batch->last_try = arcade->stopping;
    saver->in_flight = true;
    job_submit(arcade, &saver->batch->job, LANE_STORE, NULL);
}

void saver_touch(Player *player)
{
    Arcade *arcade = player->arcade;
    Saver *saver = &arcade->saver;
    if (!player->registration)
        return;
    // The time runs from the first change.
    if (!saver->dirty.count && !deadline_is_set(&saver->deadline))
        deadline_set(&arcade->deadlines, &saver->deadline, GATHER_MS, send_batch);
    list_include(&saver->dirty, &player->registration->dirty);
}

void saver_add_bytes(Player *player, size_t bytes)
{
    if (!player->registration)
        return;
    player->registration->unbatched_bytes += bytes;
    player->arcade->saver.unbatched_bytes += bytes;
}

bool saver_is_flooded_by(const Player *player)
{
    const Saver *saver = &player->arcade->saver;
    return saver->unbatched_bytes > LARGE_BATCH && !saver->failing && player->registration &&
           player->registration->unbatched_bytes > LARGE_SHARE;
}

void saver_hurry(Arcade *arcade)
{
    Saver *saver = &arcade->saver;
    saver->hurried = true;
    if (!saver->in_flight && (!saver->failing || arcade->stopping))
        deadline_set(&arcade->deadlines, &saver->deadline, 0, send_batch);
}

int64_t saver_await(const Player *player)
{
    Saver *saver = &player->arcade->saver;
    if (!saver_needs(saver, player))
        return 0;
    if (!list_holds(&saver->dirty, &player->registration->dirty))
        return player->registration->last_batch;
    player->registration->gradual = false;
    if (!saver->hurried)
        saver_hurry(player->arcade);
    return saver->committed + (saver->batch ? 2 : 1);
}

bool saver_needs(const Saver *saver, const Player *player)
{
    const Registration *registration = player->registration;
    return registration && (registration->last_batch > saver->committed ||
                            list_holds(&saver->dirty, &registration->dirty));
}

bool saver_is_idle(const Saver *saver)
{
    return saver->gave_up || (!saver->batch && !saver->dirty.count);
}

void saver_fini(Arcade *arcade)
{
    deadline_cancel(&arcade->deadlines, &arcade->saver.deadline);
    if (arcade->saver.batch)
        batch_destroy(arcade->saver.batch);
}
