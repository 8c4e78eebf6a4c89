// A task's question to the other nodes. Nothing about them is mirrored here, so a dead node's
// players and rooms are gone as soon as it is, and a quiet arcade sends nothing.
#pragma once

#include "server/core/cluster.h"
#include "server/core/task.h"

typedef struct Asker Asker;

typedef struct {
    const char *name;
    // On the node that is asked. It calls inquiry_answer() once, or not at all to say "not here".
    void (*answer)(Arcade *arcade, const char *subject, Asker *asker);
} Matter;

typedef struct {
    int64_t node;
    cJSON *json;
} Answer;

// The first member of the task's own struct, whose `fini` must be or call inquiry_fini().
typedef struct Inquiry {
    Task task;
    Buffer answers; // Answer
    Link link;
    int64_t id;
    uint32_t awaited; // slots
    Deadline deadline;
} Inquiry;

// Asks one node or POST_EVERYBODY. `then` runs once they have answered, or after a short while
// without the rest; and inside this call if there is nobody to ask.
void inquiry_run(Inquiry *inquiry, int64_t node, const Matter *matter, const char *subject,
                 TaskFn *then);
// Only lets the time pass.
void inquiry_pause(Inquiry *inquiry, uint64_t milliseconds, TaskFn *then);
void inquiry_fini(Task *task);
void inquiry_answer(Asker *asker, const Message *message, const void *object);
// After a node has gone.
void inquiries_stop_awaiting(Arcade *arcade);
