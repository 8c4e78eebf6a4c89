// Answering a request, pushing news, and sending a client away. Sending only appends and wakes the
// session: it never frees one. A handler answers each request exactly once.
#pragma once

#include "server/session/session.h"

// Why a session is sent away.
typedef struct {
    const char *limit, *reason;
    int64_t ends_at;
} Dismissal;

extern const Field dismissal_fields[];
#define DISMISSAL(wire_name, row_id) \
    .name = (wire_name), .row = (row_id), .size = sizeof(Dismissal), .fields = dismissal_fields

extern const Message push_shutdown, push_replaced, push_full, push_too_slow;

void session_reply(Session *session, const Message *message, const void *object);
void session_push(Session *session, const Message *message, const void *object);
// The same, but they leave only once all that `player` (if not NULL) has done is on disk.
void session_reply_saved(Session *session, const Player *player, const Message *message,
                         const void *object);
void session_push_saved(Session *session, const Player *player, const Message *message,
                        const void *object);
// For news from another node, which may have given up waiting for the disk.
void session_relay(Session *session, Value value, bool is_reply, bool unsaved);
void session_push_rendered(Session *session, const Buffer *bytes);
void session_refuse(Session *session, const Refusal *refusal);
void session_refuse_as(Session *session, const Message *kind, const char *subject);
void session_prompt(Session *session);
void session_redraw(Session *session);

void session_close(Session *session);
// Pushes a last message, and closes.
void session_dismiss(Session *session, const Message *message);
void session_dismiss_with(Session *session, const Message *message, const Dismissal *dismissal);
// Sends it away to get its memory back.
void session_evict(Session *session);

Format session_format(const Session *session);
// Writes what comes before a reply, and returns the reply's format.
Format session_open_reply(Session *session, Buffer *out);
// The session's language without colour or layout, for text that goes inside a field.
Screen session_bare_screen(const Session *session);
// NULL on this machine.
const char *session_address(const Session *session);
// An event about a player (or NULL) at this session's address.
void session_log(const Session *session, const char *event, const char *name, const char *message);
