// The order in which a session's bytes leave. They gather in its `output`, but a large reply is
// rendered off the loop into a spool of its own, which keeps its place among them.
#pragma once

#include "server/core/session.h"

// For the host: the next bytes that may be written, and how many of them it has taken.
Span output_sendable(const Session *session);
void output_sent(Session *session, size_t length);
bool output_is_empty(const Session *session);
size_t output_memory(const Session *session);
void output_fini(Session *session);

// What waits, apart from a spool.
static inline size_t output_waiting(const Session *session)
{
    return session->output.length - session->output_sent;
}

// Keeps a place for a spool; all that is sent later waits behind it.
void output_open_spool(Session *session);
// Takes the buffer's contents.
void output_fill_spool(Session *session, Buffer *bytes);
// Gives the place up, unless it is filled.
void output_abandon_spool(Session *session);
// Inserts bytes into a message that has not left.
void output_insert(Session *session, size_t offset, size_t message_end, const Buffer *bytes);
