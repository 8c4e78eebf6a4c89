// A session whose place is on another node. What concerns that place goes there as an errand, and
// what its stand-in is told comes back.
#pragma once

#include "server/core/command.h"
#include "server/core/visit.h"

typedef struct Away {
    int64_t id, node;
    Arcade *arcade;
    Session *session;       // once it has a place there
    struct Waiting *errand; // on its way
    Place place;
    Buffer output;   // of partial reports
    Deadline update; // until which no further update is sent
    bool outdated;   // one is due
    UT_hash_handle hh;
} Away;

// Whether the command is about the session's place on another node.
bool away_takes(const Session *session, const Command *command, const void *request);
// These answer the request. If the visit ends first, the command is run here instead.
void away_forward(Session *session, int64_t node, const Command *command, const void *request);
void away_type(Session *session, const char *move);
// These two answer nothing. If no place comes of it, `otherwise` (which may be NULL) runs.
void away_return(Session *session, int64_t node);
void away_pair(Session *session, int64_t node, int game, uint64_t since,
               void (*otherwise)(Session *session, int game, uint64_t since));

// The session's screen, account or ignore list has changed.
void away_update(Session *session);
void away_end(Session *session, Departure departure);
void aways_forget_node(Arcade *arcade, int64_t node);
