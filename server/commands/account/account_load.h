// Loading a player whose secret is proven: from the store, and from any node that holds it.
#pragma once

#include "server/cluster/cluster_rpc.h"
#include "server/players/loader.h"

// The first member of the task's own struct, whose `fini` is account_load_fini().
typedef struct {
    Rpc rpc;
    Account account; // as it was when the secret was checked
    bool plays_only, by_token, has_ticket;
    const Message *stale; // the refusal if the account or its secrets have changed since

    Link link;
    int64_t id;       // the account's, for the loop to read while a step runs
    bool needs_lease; // other nodes may share the store
    bool in_memory;   // so its matches need not be read
    bool overtaken;   // another login has brought the player in since the first step
    Loader loader;
    int64_t loaded_lease;
    int64_t released; // the lease that its holder has let go of
    uint64_t give_up_at;
} AccountLoad;

extern const NodeMessage node_message_taken, node_message_written;
extern const RpcMethod rpc_release;

// Answers the request.
void account_load_run(AccountLoad *load);
void account_load_fini(Task *task);
// Another node has the player now: nothing more of it counts here.
void account_load_lose(Player *player);

// This node has written to these accounts (int64_t) without holding them.
void account_load_tell_written(Sessions *sessions, Span ids);
