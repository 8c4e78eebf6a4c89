// A registered bot that plays, remembers what it was shown, and checks the store against that.
#pragma once

#include "common/random.h"
#include "tests/support/client.h"

// All that one player has been told, and all that the store has been seen to hold.
typedef struct {
    const char *name;
    Client *client;
    bool trusts_unsaved; // no server dies, so even a result marked as not saved must be kept
    const cJSON *view;
    cJSON *shown;  // outcome, by match
    cJSON *stored; // a match's events, by match
    cJSON *seen;   // a view, by match and turn
} Witness;

Witness witness_register(const Server *server, int number);
// Logs in. No shown result may be missing, and the stats must be those of the stored matches.
void witness_audit(Witness *witness, const Server *server);
void witness_send(const Witness *witness, Random *random);
// False once the server is dead.
bool witness_take_reply(Witness *witness);
