#include "server/session/output.h"

#include <stdlib.h>

#include "server/session/commit_wait.h"

typedef struct Spool {
    size_t place; // in the session's output
    Buffer bytes; // without data until it is filled
    size_t sent;
} Spool;

static bool is_spooling(const Output *output)
{
    return output->spool && output->spool->place == output->sent;
}

Span output_sendable(const Output *output)
{
    const Spool *spool = output->spool;
    if (is_spooling(output))
        return spool->bytes.data
                   ? (Span){spool->bytes.data + spool->sent, spool->bytes.length - spool->sent}
                   : (Span){0};
    size_t end = commit_wait_sendable(output);
    if (spool && spool->place < end)
        end = spool->place;
    return end ? (Span){output->bytes.data + output->sent, end - output->sent} : (Span){0};
}

static void drop_spool(Session *session)
{
    Output *output = &session->output;
    job_discard(session->runtime, &output->spool->bytes);
    free(output->spool);
    output->spool = NULL;
}

void output_sent(Session *session, size_t length)
{
    Output *output = &session->output;
    if (!length)
        return;
    if (is_spooling(output)) {
        output->spool->sent += length;
        if (output->spool->sent == output->spool->bytes.length)
            drop_spool(session);
        return;
    }
    output->sent += length;
    // Moving the rest up after each write would take quadratic time.
    size_t sent = output->sent;
    if (sent < output_waiting(output))
        return;
    buffer_splice(&output->bytes, 0, sent, NULL, 0);
    commit_wait_sent(output, sent);
    if (output->spool)
        output->spool->place -= sent;
    output->sent = 0;
}

size_t output_memory(const Output *output)
{
    return output->bytes.capacity + (output->spool ? output->spool->bytes.length : 0);
}

void output_fini(Session *session)
{
    Output *output = &session->output;
    if (output->spool)
        drop_spool(session);
    job_discard(session->runtime, &output->bytes);
}

void output_open_spool(Output *output)
{
    output->spool = memory_copy(&(Spool){.place = output->bytes.length}, sizeof(Spool));
}

void output_fill_spool(Session *session, Buffer *bytes)
{
    Output *output = &session->output;
    output->spool->bytes = *bytes;
    *bytes = (Buffer){0};
    if (!output->spool->bytes.length)
        drop_spool(session);
}

void output_abandon_spool(Session *session)
{
    Output *output = &session->output;
    if (output->spool && !output->spool->bytes.data)
        drop_spool(session);
}

void output_insert(Output *output, size_t offset, size_t message_end, const Buffer *bytes)
{
    buffer_splice(&output->bytes, offset, 0, bytes->data, bytes->length);
    if (output->spool && output->spool->place >= message_end)
        output->spool->place += bytes->length;
}
