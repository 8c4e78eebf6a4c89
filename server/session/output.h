// A session's bytes, and the order in which they leave. A large reply is rendered off the loop into
// a spool of its own, which keeps its place among them.
#pragma once

#include "common/buffer.h"

struct Session;

// Zeroed is empty.
typedef struct {
    Buffer bytes;
    size_t sent; // of those
    struct Spool *spool;
    struct CommitWait *commit_wait;
} Output;

// What waits, apart from a spool.
static inline size_t output_waiting(const Output *output)
{
    return output->bytes.length - output->sent;
}

static inline bool output_is_empty(const Output *output)
{
    return !output->bytes.length && !output->spool;
}

// For the host: the next bytes that may be written, and how many of them it has taken.
Span output_sendable(const Output *output);
void output_sent(struct Session *session, size_t length);
size_t output_memory(const Output *output);
void output_fini(struct Session *session);

// Keeps a place for a spool; all that is sent later waits behind it.
void output_open_spool(Output *output);
// Takes the buffer's contents.
void output_fill_spool(struct Session *session, Buffer *bytes);
// Gives the place up, unless it is filled.
void output_abandon_spool(struct Session *session);
// Inserts bytes into a message that has not left.
void output_insert(Output *output, size_t offset, size_t message_end, const Buffer *bytes);
