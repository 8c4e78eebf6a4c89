#include "server/core/patience.h"

#include "server/core/player.h"

const Message push_timed_out = {PARTING("timed_out", "push.timed_out")};

static uint64_t time_allowed(const Session *session)
{
    const Limits *limits = &session->arcade->limits;
    return limits_ms(session->mid_line ? limits->line_seconds : limits->idle_seconds);
}

// Waiting for us, for an opponent or for a match to watch is not idleness.
static bool is_excused(const Session *session)
{
    return !session_accepts_input(session) ||
           (!session->mid_line && (session->player->member || session->away));
}

// The deadline is not moved for each line, but looks at the time when it comes.
static void on_due(Deadline *deadline)
{
    Session *session = CONTAINER_OF(deadline, Session, patience);
    Deadlines *deadlines = &session->arcade->deadlines;
    if (is_excused(session))
        session->quiet_since = deadlines->now;
    uint64_t due = session->quiet_since + time_allowed(session);
    if (due > deadlines->now)
        deadline_set(deadlines, deadline, due - deadlines->now, on_due);
    else
        session_dismiss_with(session, &push_timed_out,
                             &(Parting){.limit = session->mid_line ? "line" : "idle"});
}

void patience_note_input(Session *session, bool ended_a_line)
{
    Deadlines *deadlines = &session->arcade->deadlines;
    bool mid_line = framer_is_mid_line(&session->framer);
    if (!ended_a_line && mid_line == session->mid_line)
        return;
    session->mid_line = mid_line;
    session->quiet_since = deadlines->now;
    uint64_t allowed = time_allowed(session);
    if (!deadline_is_set(&session->patience) || session->patience.due > deadlines->now + allowed)
        deadline_set(deadlines, &session->patience, allowed, on_due);
}
