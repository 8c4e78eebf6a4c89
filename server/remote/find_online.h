// Finding a player by name, on whichever node.
#pragma once

#include "server/cluster/cluster_rpc.h"

typedef struct {
    int64_t id; // 0 if nobody is online under that name
    ShownName name;
    char room[ROOM_CODE_SIZE]; // where others may watch it play
    int64_t node;
} OnlinePlayer;

// The first member of the task's own struct.
typedef struct {
    Rpc rpc;
    char asked[96];
    OnlinePlayer found;
    TaskFn *then;
} FindOnline;

// Returns a task of `size` bytes for the caller to fill, and then to give to find_online_run().
void *find_online_create(Session *session, size_t size);
void find_online_run(FindOnline *search, const char *name, TaskFn *then);
// Whether it has found somebody other than the seeker. On false the request has been refused.
bool find_online_found_other(FindOnline *search);

extern const Message refusal_not_online;
extern const RpcMethod rpc_find;
