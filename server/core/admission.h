// Bringing in a player whose secret is proven: from the store, and from any node that holds it.
#pragma once

#include "server/core/inquiry.h"
#include "server/core/loader.h"

// The first member of the task's own struct, whose `fini` is admission_fini().
typedef struct {
    Inquiry inquiry;
    Account account; // as it was when the secret was checked
    bool plays_only, by_token, lingers;
    const Message *stale; // the refusal if the account or its secrets have changed since

    Link link;
    int64_t id;     // the account's, for the loop to read while a step runs
    bool in_memory; // so its matches need not be read
    bool overtaken; // another login has brought the player in since the first step
    Loader loader;
    int64_t loaded_tenure;
    int64_t released; // the tenure that its holder has let go of
    uint64_t give_up_at;
} Admission;

// Answers the request.
void admission_run(Admission *admission);
void admission_fini(Task *task);
// Another node has the player now: nothing more of it counts here.
void admission_lose(Player *player);
