// Replies whose size grows with a match. A large one is rendered off the loop.
#pragma once

#include "server/session/task.h"

// The first member of the task's own struct, whose `fini` must call large_reply_fini().
typedef struct {
    Task task;

    Format format;
    Value value;
    Buffer bytes;
} LargeReply;

enum { LARGE_REPLY_BYTES = 32 << 10 }; // above this, it is rendered off the loop

// A guess from above at what events take as JSON or text.
static inline size_t large_reply_size_of_events(size_t bytes)
{
    return 4 * bytes;
}

// Answers with `value`, which lasts as long as the task and takes about `size` bytes as JSON.
void large_reply_send(LargeReply *reply, Value value, size_t size);
void large_reply_fini(Task *task);
// For a handler without a task: `value` is copied if need be.
void large_reply_send_copy(Session *session, Value value, size_t size);
