#include "server/core/throttle.h"

#include <stdlib.h>
#include <sys/param.h>

#include "server/core/output.h"
#include "server/core/player.h"

enum { BURST_MS = 1000, SAVER_WAIT_MS = 5, BEHIND_BYTES = 64 << 10, MOST_BEHIND_MS = 100 };

typedef struct Throttle {
    Deadline deadline;
    Session *session;
} Throttle;

void throttle_fini(Session *session)
{
    if (!session->throttle)
        return;
    deadline_cancel(&session->arcade->deadlines, &session->throttle->deadline);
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
    size_t waiting = output_waiting(listener);
    Arcade *arcade = listener->arcade;
    if (waiting > BEHIND_BYTES)
        arcade->throttle_ms = MAX(arcade->throttle_ms, MIN(waiting >> 10, MOST_BEHIND_MS));
}

static void pause_input(Session *session, uint64_t milliseconds)
{
    if (!milliseconds || session->throttle)
        return;
    session->throttle = memory_copy(&(Throttle){.session = session}, sizeof(Throttle));
    deadline_set(&session->arcade->deadlines, &session->throttle->deadline, milliseconds,
                 on_waited);
}

// Returns how long the client must wait then.
static uint64_t add_debt(const Session *session, uint64_t milliseconds)
{
    const Peer *peer = &session->peer;
    uint64_t *until = peer->tab ? &peer->tab->throttled_until : &peer->quota->throttled_until;
    uint64_t now = session->arcade->deadlines.now;
    *until = MAX(*until, now) + milliseconds;
    return *until - MIN(*until, now + BURST_MS);
}

void throttle_init(Session *session)
{
    pause_input(session, add_debt(session, 0));
}

void throttle_apply(Session *session)
{
    Arcade *arcade = session->arcade;
    if (arcade->throttle_ms)
        pause_input(session, add_debt(session, arcade->throttle_ms));
    arcade->throttle_ms = 0;
    if (session->player && saver_is_flooded_by(session->player)) {
        saver_hurry(arcade);
        pause_input(session, SAVER_WAIT_MS);
    }
}
