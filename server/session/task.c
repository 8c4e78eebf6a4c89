#include "server/session/task.h"

#include <stdlib.h>

#include "server/session/send.h"
#include "server/session/throttle.h"

enum { BUSY_RETRY_MS = 1000 };

const Message refusal_busy = {REFUSAL("rate_limited", "error.busy")};
const Message refusal_store_failed = {REFUSAL("store_failed", "error.store_failed")};

static void evict(Charge *charge)
{
    Task *task = CONTAINER_OF(charge, Task, charge);
    if (task->session)
        session_evict(task->session);
}

void *task_create_unattended(Sessions *sessions, Session *session, size_t size, TaskFn *fini)
{
    Task *task = memory_zeroed(size);
    *task = (Task){.sessions = sessions,
                   .runtime = sessions->runtime,
                   .session = session,
                   .store = sessions->runtime->store,
                   .fini = fini,
                   .size = size,
                   .unattended = true};
    charge_init(&task->charge, session ? session->peer.quota : &sessions->runtime->memory.nobody,
                evict);
    charge_set(&task->charge, size);
    if (session)
        session->task = task;
    return task;
}

void *task_create(Session *session, size_t size, TaskFn *fini)
{
    Task *task = task_create_unattended(session->sessions, session, size, fini);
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
    buffer_fini(&task->rows);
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
        task->sessions->throttle_ms = 0;
    if (task->session || task->unattended)
        then(task);
    if (is_later_step && task->session)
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
        list_exclude(&task->sessions->awaiting_hash, &task->awaiting);
    if (task->status == STORE_FAILED)
        saver_note_failure(&task->sessions->players->saver, task->error);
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
    job_submit(task->runtime, &task->job, lane, task->unattended ? NULL : task->charge.quota);
}

void task_run(Task *task, Lane lane, TaskFn *work, TaskFn *then)
{
    submit(task, lane, 0, work, then);
}

void task_hash(Task *task, int suspicion, TaskFn *work, TaskFn *then)
{
    List *waiting = &task->sessions->awaiting_hash;
    submit(task, LANE_HASH, suspicion, work, then);
    list_append(waiting, &task->awaiting);
    if (waiting->count <= (size_t)task->runtime->limits.hashes)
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
    bool saved = task->batch <= task->sessions->players->saver.committed;
    task_run(task, LANE_STORE, saved ? work : task_nothing, saved ? then : refuse_failed);
}

void task_read(Task *task, TaskFn *work, TaskFn *then)
{
    Sessions *sessions = task->sessions;
    task->batch = saver_await(task->session->player);
    if (!task->batch || sessions->players->saver.failing) {
        read_if_saved(task, work, then);
        return;
    }
    task->work = work;
    task_pause(task, then);
    list_append(&sessions->awaiting_save, &task->awaiting);
}

void task_await_batch(Task *task, TaskFn *then)
{
    task->batch = task->sessions->players->saver.committed + 1;
    task->work = NULL;
    task_pause(task, then);
    list_append(&task->sessions->awaiting_save, &task->awaiting);
    saver_hurry(task->sessions->players);
}

void tasks_resume_after_save(Sessions *sessions)
{
    LIST_EACH (&sessions->awaiting_save, Task, awaiting, task) {
        if (sessions->players->saver.failing || task->batch <= sessions->players->saver.committed) {
            list_remove(&sessions->awaiting_save, &task->awaiting);
            if (task->session && task->work)
                read_if_saved(task, task->work, task->then);
            else
                task_resume(task, task->then);
        }
    }
}
