// A task's call to the other nodes. Nothing about them is mirrored here, so a dead node's players
// and rooms are gone as soon as it is, and a quiet server sends nothing.
#pragma once

#include "protocol/message_copy.h"
#include "server/cluster/cluster.h"
#include "server/session/task.h"

typedef struct RpcCall RpcCall;

typedef struct {
    const char *name;
    const Message *answer;
    // On the node that is called. It calls rpc_answer() once, or not at all to say "not here".
    void (*serve)(Sessions *sessions, const char *subject, RpcCall *call);
} RpcMethod;

// Set `methods`, and leave the rest zeroed.
typedef struct Rpcs {
    const RpcMethod *const *methods; // ends with NULL
    List pending;
    int64_t last_id;
} Rpcs;

typedef struct {
    int64_t node;
    MessageCopy copy; // of the method's answer
} RpcAnswer;

// The first member of the task's own struct, whose `fini` must be or call rpc_fini().
typedef struct {
    Task task;
    Buffer answers; // RpcAnswer
    Link link;
    int64_t id;
    uint32_t awaited; // slots
    Deadline deadline;
} Rpc;

extern const NodeMessage node_message_call, node_message_answer;
extern const Message rpc_yes; // an answer without fields

// Calls one node or NODE_ALL. `then` runs once they have answered, or after a short while without
// the rest; and inside this call if there is nobody to call.
void rpc_run(Rpc *rpc, int64_t node, const RpcMethod *method, const char *subject, TaskFn *then);
// Only lets the time pass.
void rpc_pause(Rpc *rpc, uint64_t milliseconds, TaskFn *then);
void rpc_fini(Task *task);
void rpc_answer(RpcCall *call, const void *answer);
// After a node has gone.
void rpcs_stop_awaiting(Sessions *sessions);
