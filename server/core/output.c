#include "server/core/output.h"

#include <stdlib.h>

#include "server/core/holds.h"

typedef struct Spool {
    size_t place; // in the session's output
    Buffer bytes; // without data until it is filled
    size_t sent;
} Spool;

static bool is_spooling(const Session *session)
{
    return session->spool && session->spool->place == session->output_sent;
}

Span output_sendable(const Session *session)
{
    const Spool *spool = session->spool;
    if (is_spooling(session))
        return spool->bytes.data
                   ? (Span){spool->bytes.data + spool->sent, spool->bytes.length - spool->sent}
                   : (Span){0};
    size_t end = holds_sendable(session);
    if (spool && spool->place < end)
        end = spool->place;
    return end ? (Span){session->output.data + session->output_sent, end - session->output_sent}
               : (Span){0};
}

static void drop_spool(Session *session)
{
    job_discard(session->arcade, &session->spool->bytes);
    free(session->spool);
    session->spool = NULL;
}

void output_sent(Session *session, size_t length)
{
    if (!length)
        return;
    if (is_spooling(session)) {
        session->spool->sent += length;
        if (session->spool->sent == session->spool->bytes.length)
            drop_spool(session);
        return;
    }
    session->output_sent += length;
    // Moving the rest up after each write would take quadratic time.
    size_t sent = session->output_sent;
    if (sent < output_waiting(session))
        return;
    buffer_splice(&session->output, 0, sent, NULL, 0);
    holds_sent(session, sent);
    if (session->spool)
        session->spool->place -= sent;
    session->output_sent = 0;
}

bool output_is_empty(const Session *session)
{
    return !session->output.length && !session->spool;
}

size_t output_memory(const Session *session)
{
    return session->output.capacity + (session->spool ? session->spool->bytes.length : 0);
}

void output_fini(Session *session)
{
    if (session->spool)
        drop_spool(session);
    job_discard(session->arcade, &session->output);
}

void output_open_spool(Session *session)
{
    session->spool = memory_copy(&(Spool){.place = session->output.length}, sizeof(Spool));
}

void output_fill_spool(Session *session, Buffer *bytes)
{
    session->spool->bytes = *bytes;
    *bytes = (Buffer){0};
    if (!session->spool->bytes.length)
        drop_spool(session);
}

void output_abandon_spool(Session *session)
{
    if (session->spool && !session->spool->bytes.data)
        drop_spool(session);
}

void output_insert(Session *session, size_t offset, size_t message_end, const Buffer *bytes)
{
    buffer_splice(&session->output, offset, 0, bytes->data, bytes->length);
    if (session->spool && session->spool->place >= message_end)
        session->spool->place += bytes->length;
}
