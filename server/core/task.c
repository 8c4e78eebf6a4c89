#include "server/core/task.h"

#include <stdlib.h>

enum { BUSY_RETRY_MS = 1000, MOST_THOUGHTS = 512 };

const Message refusal_busy = {REFUSAL("rate_limited", "error.busy")};
const Message refusal_store_failed = {REFUSAL("store_failed", "error.store_failed")};

void *task_create_unattended(Arcade *arcade, Session *session, size_t size, TaskFn *fini)
{
    Task *task = memory_zeroed(size);
    *task = (Task){.arcade = arcade,
                   .session = session,
                   .store = arcade->store,
                   .fini = fini,
                   .size = size,
                   .unattended = true};
    if (session)
        session->task = task;
    return task;
}

void *task_create(Session *session, size_t size, TaskFn *fini)
{
    Task *task = task_create_unattended(session->arcade, session, size, fini);
    task->unattended = false;
    return task;
}

void task_orphan(Task *task)
{
    task->session->task = NULL;
    task->session = NULL;
}

static void end(Task *task)
{
    Session *session = task->session;
    if (session && session->task == task) {
        session->task = NULL;
        session_prompt(session);
        session_wake(session);
    }
    if (task->fini)
        task->fini(task);
    explicit_bzero(task, task->size);
    free(task);
}

static void run(Job *job)
{
    Task *task = CONTAINER_OF(job, Task, job);
    task->work(task);
    if (task->status == STORE_FAILED)
        SET_STRING(task->error, store_error(task->store));
}

void task_pause(Task *task, TaskFn *then)
{
    task->then = then;
    task->pending = true;
}

void task_resume(Task *task, TaskFn *then)
{
    bool outermost = !task->stepping;
    task->stepping = true;
    task->pending = false;
    if (task->session || task->unattended)
        then(task);
    task->stepping = !outermost;
    if (outermost && !task->pending)
        end(task);
}

static void refuse_failed(Task *task)
{
    if (task->session)
        session_refuse_as(task->session, &refusal_store_failed, "");
}

static void done(Job *job)
{
    Task *task = CONTAINER_OF(job, Task, job);
    arcade_job_done(task->arcade, task->lane);
    if (task->status == STORE_FAILED)
        saver_note_failure(&task->arcade->saver, task->error);
    task_resume(task, task->status == STORE_FAILED ? refuse_failed : task->then);
}

void task_refuse_busy(Task *task, Lane lane)
{
    session_refuse(task->session,
                   &(Refusal){.kind = &refusal_busy,
                              .limit = lane == LANE_HASH ? "password_checks" : "coach",
                              .retry_after_ms = BUSY_RETRY_MS});
}

// Store jobs need no limit: each session has one at most, and they are quick.
static bool is_full(const Arcade *arcade, Lane lane)
{
    return lane != LANE_STORE &&
           arcade->jobs[lane] >=
               (lane == LANE_HASH ? (size_t)arcade->limits.hashes : MOST_THOUGHTS);
}

bool task_run(Task *task, Lane lane, TaskFn *work, TaskFn *then)
{
    if (!task->unattended && is_full(task->arcade, lane)) {
        task_refuse_busy(task, lane);
        task_resume(task, task_nothing);
        return false;
    }
    task->job = (Job){.run = run, .done = done};
    task->content = task->arcade->content;
    task->lane = lane;
    task->work = work;
    task->then = then;
    task->status = STORE_OK;
    task->pending = true;
    arcade_submit(task->arcade, lane, &task->job);
    return true;
}

void task_nothing(Task *task)
{
    (void)task;
}

static void read_if_saved(Task *task, TaskFn *work, TaskFn *then)
{
    bool saved = task->batch <= task->arcade->saver.committed;
    task_run(task, LANE_STORE, saved ? work : task_nothing, saved ? then : refuse_failed);
}

void task_read(Task *task, TaskFn *work, TaskFn *then)
{
    Arcade *arcade = task->arcade;
    task->batch = saver_await(task->session->player);
    if (!task->batch || arcade->saver.failing) {
        read_if_saved(task, work, then);
        return;
    }
    task->work = work;
    task_pause(task, then);
    list_append(&arcade->awaiting_save, &task->awaiting);
}

void tasks_resume_after_save(Arcade *arcade)
{
    LIST_EACH (&arcade->awaiting_save, Task, awaiting, task) {
        if (arcade->saver.failing || task->batch <= arcade->saver.committed) {
            list_remove(&arcade->awaiting_save, &task->awaiting);
            read_if_saved(task, task->work, task->then);
        }
    }
}
