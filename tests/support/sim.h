// A server with a real store but no sockets, threads or clock: a test decides when each job
// completes and what time it is. It all lasts until the test ends.
#pragma once

#include "protocol/audience.h"
#include "server/app/app.h"
#include "tests/support/fixture.h"

typedef enum { STORE_WORKS, STORE_IS_AWAY, STORE_LOSES_A_REPLY } StoreFault;

typedef struct Sim {
    App app;
    struct Sim *first, *next; // the nodes of one store, which share the time
    struct SimBus *bus;       // NULL if it is alone
    bool shares_store, paused;
    bool dead; // nothing that it does reaches the store or another node
    StoreFault store_fault;
    FairQueue jobs[LANES];
    List cancelled;
    size_t steps[LANES]; // jobs that have run
    int64_t unix_ms;
    uint64_t work_ns, ns_a_look; // work takes so much time for each look at the clock
    bool stalled[LANES];
    void (*serve)(Session *session);
} Sim;

typedef struct {
    Session session;
    Buffer unsent, received;
    bool gone;
    bool deaf; // it takes no output
} SimClient;

Sim *sim_create(void);
// One more node on the store of `first`, or with NULL the first of several.
Sim *sim_create_node(Sim *first);
// Runs jobs and deadlines and moves bytes on all nodes, until nothing more happens without time
// passing.
void sim_settle(Sim *sim);
// Runs the next job of a lane, if there is one, and nothing that follows from it.
bool sim_step(Sim *sim, Lane lane);
void sim_pass(Sim *sim, int64_t milliseconds);
// Stops a server that is alone, or a node other than the first, and starts another on the same
// store; its clients are gone.
void sim_restart(Sim *sim);

// Ends a node other than the first without a word, and starts another in its place.
void sim_kill_and_restart(Sim *sim);

SimClient *sim_connect(Sim *sim, Audience audience);
SimClient *sim_connect_operator(Sim *sim);
// Its greeting is left to be taken.
SimClient *sim_connect_from(Sim *sim, Audience audience, const char *address, bool encrypted);
// A JSON client with an account, which is made without the cost of a password.
SimClient *sim_connect_account(Sim *sim, const char *name);
void sim_disconnect(SimClient *client);
// The player's own current match, or else that of its room on this node, or NULL.
Match *sim_match(const SimClient *client);
// One turn. Returns how many bytes it took.
size_t sim_feed(SimClient *client, const char *bytes, size_t length);
// Sends a line, with ' for ", without settling.
void sim_send(SimClient *client, const char *line);
// Takes all that has arrived.
const char *sim_take(SimClient *client);
// Sends a request and settles. Returns the reply, and leaves the pushes to be taken.
const cJSON *sim_ask(SimClient *client, const char *format, ...) PRINTF_LIKE(2);
// Sends a line and settles. Returns all that has arrived.
const char *sim_type(SimClient *client, const char *line);
