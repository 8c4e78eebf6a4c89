#include "server/core/throttle.h"

#include <stdlib.h>
#include <sys/param.h>

enum { BURST_MS = 1000, SAVER_WAIT_MS = 5 };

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

void throttle_apply(Session *session)
{
    Arcade *arcade = session->arcade;
    Quota *quota = session->peer.quota;
    uint64_t now = arcade->deadlines.now, wait = 0;
    if (arcade->throttle_ms) {
        quota->throttled_until = MAX(quota->throttled_until, now) + arcade->throttle_ms;
        wait = quota->throttled_until - MIN(quota->throttled_until, now + BURST_MS);
    }
    if (session->player && saver_is_flooded_by(session->player)) {
        saver_hurry(arcade);
        wait = MAX(wait, SAVER_WAIT_MS);
    }
    if (!wait || session->throttle)
        return;
    session->throttle = memory_copy(&(Throttle){.session = session}, sizeof(Throttle));
    deadline_set(&arcade->deadlines, &session->throttle->deadline, wait, on_waited);
}
