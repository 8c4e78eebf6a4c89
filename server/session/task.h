// A request that takes several steps, some of them off the loop. Its session reads nothing more
// until it has answered, so pipelined requests stay in order.
#pragma once

#include "server/session/session.h"

typedef struct Task Task;
typedef void TaskFn(Task *task);

// The first member of a handler's own struct.
struct Task {
    Job job;
    Sessions *sessions;
    Runtime *runtime;
    Session *session; // NULL once it has gone; the steps that remain are then skipped
    Store *store;
    Charge charge;
    Buffer rows;        // for a step to fill; freed with the task
    StoreStatus status; // for `work` to set; on STORE_FAILED the request is refused
    TaskFn *work, *then, *fini;
    bool submitted, pending, unattended, stepping;
    Link awaiting;
    int64_t batch; // that it awaits
    size_t size;
    char error[128];
};

// Returns `size` zeroed bytes, which are wiped and freed after `fini` (which may be NULL) has run.
// Follow it with task_run().
void *task_create(Session *session, size_t size, TaskFn *fini);
// Its steps go on without a session, and `session` may be NULL from the start.
void *task_create_unattended(Sessions *sessions, Session *session, size_t size, TaskFn *fini);
// `work` runs on the lane's thread, and `then` on the loop, where it runs another step or answers.
void task_run(Task *task, Lane lane, TaskFn *work, TaskFn *then);
// The same for hashing a password. When too many wait, `work` is skipped for the one that would
// come last. `suspicion` is added to its rank.
void task_hash(Task *task, int suspicion, TaskFn *work, TaskFn *then);
// The task holds `bytes` besides itself, and is about to take `extra` more. On false the request
// has been refused.
bool task_claim_memory(Task *task, size_t bytes, size_t extra);
// A step on the store that sees all that the session's player has done so far. While the store
// lags behind that, it fails.
void task_read(Task *task, TaskFn *work, TaskFn *then);
// Runs `then` once the next batch has been written, or has failed.
void task_await_batch(Task *task, TaskFn *then);
// After each batch, written or not.
void tasks_resume_after_save(Sessions *sessions);
// Waits for something that is no job. `then` is only kept, for whoever resumes it.
void task_pause(Task *task, TaskFn *then);
// Runs a step on the loop, and ends the task unless that goes on. A step may also begin a new task.
void task_resume(Task *task, TaskFn *then);
void task_nothing(Task *task);
// For a password that could not be hashed.
void task_refuse_busy(Task *task);
// Its session has gone, and work that has not begun is dropped.
void task_orphan(Task *task);

extern const Message refusal_busy, refusal_store_failed;
