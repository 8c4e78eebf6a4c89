// A task that answers about one finished match, from memory or from the store.
#pragma once

#include "server/match/record.h"
#include "server/session/large_reply.h"

// The first member of the task's own struct, whose `fini` must be or call match_fetch_fini().
typedef struct {
    LargeReply reply;
    Match *match;    // NULL if none was found, or it could not be read
    bool unreadable; // it has been logged
    Record stored;   // of one from the store, which has no state to take the answer from
    int64_t id, player;
    Buffer text;
    TaskFn *then;
} MatchFetch;

// `then` runs inside this call.
void match_fetch_copy(MatchFetch *fetch, const Match *match, TaskFn *then);
// With an `id` of 0, the newest of the account `player`, unless that is 0 too.
void match_fetch_stored(MatchFetch *fetch, int64_t id, int64_t player, TaskFn *then);
void match_fetch_fini(Task *task);
