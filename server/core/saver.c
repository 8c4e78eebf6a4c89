#include "server/core/saver.h"

#include "common/log.h"
#include "server/core/player.h"

enum { GATHER_MS = 100, RETRY_MS = 250 };

typedef struct Batch {
    Job job;
    Arcade *arcade;
    int64_t number;
    Buffer players;  // Player *; the loop's
    Buffer counters; // CounterChange
    bool last_try;
    StoreStatus status;
    char error[256];
} Batch;

static void batch_destroy(Batch *batch)
{
    buffer_fini(&batch->players);
    buffer_fini(&batch->counters);
    free(batch);
}

static Batch *batch_create(Arcade *arcade)
{
    Saver *saver = &arcade->saver;
    Batch *batch = memory_zeroed(sizeof *batch);
    batch->arcade = arcade;
    batch->number = saver->committed + 1;
    LIST_EACH (&saver->dirty, Registration, dirty, registration) {
        list_remove(&saver->dirty, &registration->dirty);
        registration->last_batch = batch->number;
        *BUFFER_PUSH(&batch->players, Player *) = registration->player;
        counters_diff(&registration->player->counters, &registration->saved, arcade->counter_names,
                      registration->id, &batch->counters);
    }
    return batch;
}

static void write_batch(Job *job)
{
    Batch *batch = CONTAINER_OF(job, Batch, job);
    Store *store = batch->arcade->store;
    batch->status = store_apply(
        store, &(StoreBatch){batch->number, BUFFER_SPAN(&batch->counters, CounterChange)});
    if (batch->status != STORE_OK)
        SET_STRING(batch->error, store_error(store));
}

void saver_note_failure(Saver *saver, const char *error)
{
    if (!saver->failure_logged)
        log_error("the store fails (%s); play goes on from memory", error);
    saver->failure_logged = true;
}

static void send_batch(Deadline *deadline);

static void on_written(Job *job)
{
    Batch *batch = CONTAINER_OF(job, Batch, job);
    Arcade *arcade = batch->arcade;
    Saver *saver = &arcade->saver;
    arcade_job_done(arcade, LANE_STORE);
    saver->in_flight = false;
    saver->failing = batch->status != STORE_OK;
    if (saver->failing) {
        saver_note_failure(saver, batch->error);
        saver->gave_up = batch->last_try;
        if (!saver->gave_up)
            deadline_set(&arcade->deadlines, &saver->deadline, RETRY_MS, send_batch);
        return;
    }
    if (saver->failure_logged)
        log_info("the store works again");
    saver->failure_logged = false;
    saver->committed = batch->number;
    saver->batch = NULL;
    for (size_t i = 0; i < BUFFER_COUNT(&batch->players, Player *); i++)
        player_release(BUFFER_ITEMS(&batch->players, Player *)[i]);
    batch_destroy(batch);
    if (saver->dirty.count && (arcade->stopping || !deadline_is_set(&saver->deadline)))
        saver_hurry(arcade);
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
    arcade_submit(arcade, LANE_STORE, &saver->batch->job);
}

void saver_touch(Player *player)
{
    Arcade *arcade = player->arcade;
    Saver *saver = &arcade->saver;
    if (!player->registration)
        return;
    list_include(&saver->dirty, &player->registration->dirty);
    if (!deadline_is_set(&saver->deadline))
        deadline_set(&arcade->deadlines, &saver->deadline, GATHER_MS, send_batch);
}

void saver_hurry(Arcade *arcade)
{
    if (!arcade->saver.failing || arcade->stopping)
        deadline_set(&arcade->deadlines, &arcade->saver.deadline, 0, send_batch);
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
