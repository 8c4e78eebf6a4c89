#include "server/session/throttle.h"

#include <stdlib.h>
#include <sys/param.h>

enum { BURST_MS = 1000, SAVER_WAIT_MS = 5, BEHIND_BYTES = 64 << 10, MOST_BEHIND_MS = 100 };

typedef struct Throttle {
    Deadline deadline;
    Session *session;
} Throttle;

void throttle_fini(Session *session)
{
    if (!session->throttle)
        return;
    deadline_cancel(&session->runtime->deadlines, &session->throttle->deadline);
    free(session->throttle);
    session->throttle = NULL;
}

static void on_waited(Deadline *deadline)
{
    Session *session = CONTAINER_OF(deadline, Throttle, deadline)->session;
    throttle_fini(session);
    session_wake(session);
}

void throttle_add_for_listener(const Session *listener)
{
    size_t waiting = output_waiting(&listener->output);
    Sessions *sessions = listener->sessions;
    if (waiting > BEHIND_BYTES)
        sessions->throttle_ms = MAX(sessions->throttle_ms, MIN(waiting >> 10, MOST_BEHIND_MS));
}

static void pause_input(Session *session, uint64_t milliseconds)
{
    if (!milliseconds || session->throttle)
        return;
    session->throttle = memory_copy(&(Throttle){.session = session}, sizeof(Throttle));
    deadline_set(&session->runtime->deadlines, &session->throttle->deadline, milliseconds,
                 on_waited);
}

// Returns how long the client must wait then.
static uint64_t add_debt(const Session *session, uint64_t milliseconds)
{
    const Peer *peer = &session->peer;
    uint64_t *until =
        peer->address ? &peer->address->throttled_until : &peer->quota->throttled_until;
    uint64_t now = session->runtime->deadlines.now;
    *until = MAX(*until, now) + milliseconds;
    return *until - MIN(*until, now + BURST_MS);
}

void throttle_init(Session *session)
{
    pause_input(session, add_debt(session, 0));
}

void throttle_apply(Session *session)
{
    if (session->peer.is_proxy) // its home is told, and does the waiting
        return;
    Sessions *sessions = session->sessions;
    if (sessions->throttle_ms)
        pause_input(session, add_debt(session, sessions->throttle_ms));
    sessions->throttle_ms = 0;
    if (session->player && saver_is_flooded_by(session->player)) {
        saver_hurry(sessions->players);
        pause_input(session, SAVER_WAIT_MS);
    }
}
