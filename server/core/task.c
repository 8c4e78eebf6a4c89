#include "server/core/task.h"

#include <stdlib.h>

#include "server/core/output.h"
#include "server/core/throttle.h"

enum { BUSY_RETRY_MS = 1000 };

const Message refusal_busy = {REFUSAL("rate_limited", "error.busy")};
const Message refusal_store_failed = {REFUSAL("store_failed", "error.store_failed")};

static void evict(Charge *charge)
{
    Task *task = CONTAINER_OF(charge, Task, charge);
    if (task->session)
        session_evict(task->session);
}

void *task_create_unattended(Arcade *arcade, Session *session, size_t size, TaskFn *fini)
{
    Task *task = memory_zeroed(size);
    *task = (Task){.arcade = arcade,
                   .session = session,
                   .store = arcade->store,
                   .fini = fini,
                   .size = size,
                   .unattended = true};
    charge_init(&task->charge, session ? session->peer.quota : &arcade->memory.nobody, evict);
    charge_set(&task->charge, size);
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
    output_abandon_spool(task->session);
    task->session->task = NULL;
    task->session = NULL;
    if (task->submitted && !task->unattended)
        job_cancel(&task->job);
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
    charge_fini(&task->charge);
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
    bool is_later_step = outermost && task->session && !task->session->answering;
    if (is_later_step)
        task->arcade->throttle_ms = 0;
    if (task->session || task->unattended)
        then(task);
    if (is_later_step && task->session && !task->session->peer.stands_in)
        throttle_apply(task->session);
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
    task->submitted = false;
    if (job->lane == LANE_HASH)
        list_exclude(&task->arcade->awaiting_hash, &task->awaiting);
    if (task->status == STORE_FAILED)
        saver_note_failure(&task->arcade->saver, task->error);
    task_resume(task, task->status == STORE_FAILED ? refuse_failed : task->then);
}

void task_refuse_busy(Task *task)
{
    session_refuse(task->session, &(Refusal){.kind = &refusal_busy,
                                             .limit = "password_checks",
                                             .retry_after_ms = BUSY_RETRY_MS});
}

bool task_claim_memory(Task *task, size_t bytes, size_t extra)
{
    Refusal refusal;
    charge_set(&task->charge, task->size + bytes);
    if (!memory_budget_permits(&task->charge, extra, &refusal)) {
        session_refuse(task->session, &refusal);
        return false;
    }
    charge_set(&task->charge, task->size + bytes + extra);
    return true;
}

static void submit(Task *task, Lane lane, int rank, TaskFn *work, TaskFn *then)
{
    task->job = (Job){.run = run, .done = done, .rank = rank};
    task->work = work;
    task->then = then;
    task->status = STORE_OK;
    task->pending = task->submitted = true;
    job_submit(task->arcade, &task->job, lane, task->unattended ? NULL : task->charge.quota);
}

void task_run(Task *task, Lane lane, TaskFn *work, TaskFn *then)
{
    submit(task, lane, 0, work, then);
}

void task_hash(Task *task, int suspicion, TaskFn *work, TaskFn *then)
{
    List *waiting = &task->arcade->awaiting_hash;
    submit(task, LANE_HASH, suspicion, work, then);
    list_append(waiting, &task->awaiting);
    if (waiting->count <= (size_t)task->arcade->limits.hashes)
        return;
    Task *last = task;
    LIST_EACH (waiting, Task, awaiting, other)
        if (other->job.rank >= last->job.rank)
            last = other;
    list_remove(waiting, &last->awaiting);
    job_cancel(&last->job);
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

void task_await_batch(Task *task, TaskFn *then)
{
    task->batch = task->arcade->saver.committed + 1;
    task->work = NULL;
    task_pause(task, then);
    list_append(&task->arcade->awaiting_save, &task->awaiting);
    saver_hurry(task->arcade);
}

void tasks_resume_after_save(Arcade *arcade)
{
    LIST_EACH (&arcade->awaiting_save, Task, awaiting, task) {
        if (arcade->saver.failing || task->batch <= arcade->saver.committed) {
            list_remove(&arcade->awaiting_save, &task->awaiting);
            if (task->session && task->work)
                read_if_saved(task, task->work, task->then);
            else
                task_resume(task, task->then);
        }
    }
}
