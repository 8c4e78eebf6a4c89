#include "server/players/rescore.h"

#include "server/scores/ranking.h"

// It looks at the date so often, and pauses so long between two groups of players.
enum { LOOK_EVERY_MS = 10 * 60 * 1000, PAUSE_MS = 5 };

// A solo board's scores change only by play.
static bool find_board(const char *stored, int *game, BoardKind *kind)
{
    for (*game = 0; *game < (int)game_count; ++*game) {
        for (*kind = BOARD_RATING; *kind < BOARDS; ++*kind) {
            BoardName name = ranking_board_name(*game, *kind);
            if (strncmp(stored, name.text, strlen(name.text)) == 0)
                return true;
        }
    }
    return false;
}

static StoreStatus work_out(Store *store, StoredScore *stored, int32_t today)
{
    int game;
    BoardKind kind;
    if (!find_board(stored->board, &game, &kind))
        return STORE_OK;
    Counters counters = {0};
    StoreStatus status = counters_load(&counters, store, stored->player);
    int64_t score = ranking_score(counters_read_standing(&counters, game), kind, today);
    if (score != NO_SCORE)
        stored->new_score = score;
    counters_fini(&counters);
    return status;
}

static StoreStatus rescore_group(Rescore *rescore, Store *store)
{
    Buffer scores = {0};
    int64_t last = 0;
    StoreStatus status = store_read_scores(store, rescore->after, &scores);
    BUFFER_EACH (&scores, StoredScore, stored) {
        if (status == STORE_OK)
            status = work_out(store, stored, rescore->day);
        last = stored->player;
    }
    if (status == STORE_OK)
        status = last ? store_replace_scores(store, &scores)
                      : store_set_rescored_day(store, rescore->day);
    if (status == STORE_OK) {
        rescore->after = last;
        rescore->complete = !last;
    }
    buffer_fini(&scores);
    return status;
}

static void run(Job *job)
{
    Rescore *rescore = CONTAINER_OF(job, Rescore, job);
    Store *store = rescore->runtime->store;
    int64_t done; // perhaps by another node, or before a restart
    StoreStatus status = store_read_rescored_day(store, &done);
    rescore->complete = status == STORE_OK && done == rescore->day;
    if (status == STORE_OK && !rescore->complete)
        status = rescore_group(rescore, store);
    rescore->failed = status != STORE_OK;
}

static void look(Deadline *deadline);

static void pause_until_next_step(Job *job)
{
    Rescore *rescore = CONTAINER_OF(job, Rescore, job);
    deadline_set(&rescore->runtime->deadlines, &rescore->deadline,
                 rescore->complete || rescore->failed ? LOOK_EVERY_MS : PAUSE_MS, look);
}

static void look(Deadline *deadline)
{
    Rescore *rescore = CONTAINER_OF(deadline, Rescore, deadline);
    Runtime *runtime = rescore->runtime;
    if (rescore->day != runtime_today(runtime))
        *rescore = (Rescore){runtime, .day = runtime_today(runtime)};
    rescore->job = (Job){.run = run, .done = pause_until_next_step};
    if (rescore->complete)
        pause_until_next_step(&rescore->job);
    else if (!runtime->stopping)
        job_submit(runtime, &rescore->job, LANE_STORE, NULL);
}

void rescore_init(Rescore *rescore, Runtime *runtime)
{
    *rescore = (Rescore){runtime};
    deadline_set(&runtime->deadlines, &rescore->deadline, 0, look);
}

void rescore_fini(Rescore *rescore)
{
    deadline_cancel(&rescore->runtime->deadlines, &rescore->deadline);
}
