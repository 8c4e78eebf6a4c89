// The core with a real store but no sockets, threads or clock: a test decides when each job
// completes and what time it is. It all lasts until the test ends.
#pragma once

#include "server/core/session.h"
#include "tests/support/fixture.h"

typedef struct {
    Arcade arcade;
    FairQueue jobs[LANES];
    List cancelled;
    size_t steps[LANES]; // jobs that have run
    int64_t unix_ms;
    uint64_t work_ns, ns_a_look; // work takes so much time for each look at the clock
    bool stalled[LANES];
    void (*serve)(Session *session);
} Stage;

typedef struct {
    Session session;
    Buffer unsent, received;
    bool gone;
    bool deaf; // it takes no output
} Visitor;

Stage *stage_create(void);
// Runs jobs and deadlines and moves bytes, until nothing more happens without time passing.
void stage_settle(Stage *stage);
// Runs the next job of a lane, if there is one, and nothing that follows from it.
bool stage_step(Stage *stage, Lane lane);
void stage_pass(Stage *stage, int64_t milliseconds);
// Stops the arcade and starts another on the same store; its visitors are gone.
void stage_restart(Stage *stage);

Visitor *visitor_arrive(Stage *stage, Audience audience);
Visitor *visitor_operate(Stage *stage);
// Its greeting is left to be taken.
Visitor *visitor_arrive_from(Stage *stage, Audience audience, const char *address, bool encrypted);
// A JSON visitor with an account, which is made without the cost of a password.
Visitor *visitor_member(Stage *stage, const char *name);
void visitor_leave(Visitor *visitor);
// One turn. Returns how many bytes it took.
size_t visitor_feed(Visitor *visitor, const char *bytes, size_t length);
// Sends a line, with ' for ", without settling.
void visitor_send(Visitor *visitor, const char *line);
// Takes all that has arrived.
const char *visitor_take(Visitor *visitor);
// Sends a request and settles. Returns the reply, and leaves the pushes to be taken.
const cJSON *visitor_ask(Visitor *visitor, const char *format, ...) PRINTF_LIKE(2);
// Sends a line and settles. Returns all that has arrived.
const char *visitor_type(Visitor *visitor, const char *line);
