#include "server/session/idle_timeout.h"

#include "server/session/send.h"

const Message push_timed_out = {DISMISSAL("timed_out", "push.timed_out")};

static uint64_t time_allowed(const Session *session)
{
    const Limits *limits = &session->runtime->limits;
    return limits_ms(session->idle.mid_request ? limits->line_seconds : limits->idle_seconds);
}

// Waiting for us, for an opponent or for a match to watch is not idleness.
static bool is_excused(const Session *session)
{
    return !session_accepts_input(session) ||
           (!session->idle.mid_request && session->player->place);
}

// The deadline is not moved for each line, but looks at the time when it comes.
static void on_due(Deadline *deadline)
{
    Session *session = CONTAINER_OF(deadline, Session, idle.deadline);
    Deadlines *deadlines = &session->runtime->deadlines;
    if (is_excused(session))
        session->idle.since = deadlines->now;
    uint64_t due = session->idle.since + time_allowed(session);
    if (due > deadlines->now)
        deadline_set(deadlines, deadline, due - deadlines->now, on_due);
    else
        session_dismiss_with(session, &push_timed_out,
                             &(Dismissal){.limit = session->idle.mid_request ? "line" : "idle"});
}

void idle_timeout_note_input(Session *session, bool ended_a_request)
{
    Deadlines *deadlines = &session->runtime->deadlines;

    if (!ended_a_request && session->codec->mid_request == session->idle.mid_request)
        return;
    session->idle.mid_request = session->codec->mid_request;
    session->idle.since = deadlines->now;
    uint64_t allowed = time_allowed(session);
    if (!deadline_is_set(&session->idle.deadline) ||
        session->idle.deadline.due > deadlines->now + allowed)
        deadline_set(deadlines, &session->idle.deadline, allowed, on_due);
}
