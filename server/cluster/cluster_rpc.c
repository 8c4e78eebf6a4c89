#include "server/cluster/cluster_rpc.h"

enum { TIMEOUT_MS = 1000 };

struct RpcCall {
    int64_t id;
    const char *method, *subject;
    Value answer;
    const Delivery *delivery; // NULL once it is answered
    const Message *type;      // of its answer
};

const Message rpc_yes = {EMPTY_MESSAGE("yes", "node")};

void rpc_fini(Task *task)
{
    Rpc *rpc = (Rpc *)task;
    BUFFER_EACH (&rpc->answers, RpcAnswer, answer)
        message_copy_fini(&answer->copy);
    buffer_fini(&rpc->answers);
}

static void conclude(Deadline *deadline)
{
    Rpc *rpc = CONTAINER_OF(deadline, Rpc, deadline);
    deadline_cancel(&rpc->task.runtime->deadlines, deadline);
    list_remove(&rpc->task.sessions->services.rpcs->pending, &rpc->link);
    rpc->awaited = 0;
    task_resume(&rpc->task, rpc->task.then);
}

void rpc_pause(Rpc *rpc, uint64_t milliseconds, TaskFn *then)
{
    Rpcs *rpcs = rpc->task.sessions->services.rpcs;
    rpc->id = ++rpcs->last_id;
    list_append(&rpcs->pending, &rpc->link);
    deadline_set(&rpc->task.runtime->deadlines, &rpc->deadline, milliseconds, conclude);
    task_pause(&rpc->task, then);
}

static uint32_t slots_of(const Sessions *sessions, int64_t id)
{
    uint32_t slots = 0;
    Span others = cluster_others(cluster_of(sessions));
    for (const Node *node = others.items; others.count--; node++)
        if (id == NODE_ALL || id == node->id)
            slots |= 1U << node->slot;
    return slots;
}

void rpc_run(Rpc *rpc, int64_t node, const RpcMethod *method, const char *subject, TaskFn *then)
{
    Cluster *cluster = cluster_of(rpc->task.sessions);
    rpc_fini(&rpc->task);
    bool can_call = !rpc->task.session->peer.is_proxy && !cluster_is_cut_off(cluster);
    rpc->awaited = can_call ? slots_of(rpc->task.sessions, node) : 0;
    if (!rpc->awaited) {
        task_resume(&rpc->task, then);
        return;
    }
    rpc_pause(rpc, TIMEOUT_MS, then);
    cluster_send(cluster, node, &node_message_call, &(RpcCall){rpc->id, method->name, subject});
}

void rpc_answer(RpcCall *call, const void *answer)
{
    cluster_send(cluster_of(call->delivery->sessions), call->delivery->sender, &node_message_answer,
                 &(RpcCall){.id = call->id, .answer = {call->type, answer}});
    call->delivery = NULL;
}

static void on_call(const Delivery *delivery, const void *message)
{
    RpcCall call = *(const RpcCall *)message;
    call.delivery = delivery;
    for (const RpcMethod *const *method = delivery->sessions->services.rpcs->methods; *method;
         method++) {
        call.type = (*method)->answer;
        if (strcmp((*method)->name, call.method) == 0)
            (*method)->serve(delivery->sessions, call.subject, &call);
    }
    call.type = NULL;
    if (call.delivery)
        rpc_answer(&call, NULL);
}

static void on_answer(const Delivery *delivery, const void *message)
{
    const RpcCall *call = message;
    LIST_EACH (&delivery->sessions->services.rpcs->pending, Rpc, link, rpc) {
        if (rpc->id != call->id)
            continue;
        if (call->answer.message)
            *BUFFER_PUSH(&rpc->answers, RpcAnswer) =
                (RpcAnswer){delivery->sender, message_copy(call->answer)};
        rpc->awaited &= ~slots_of(delivery->sessions, delivery->sender);
        if (!rpc->awaited)
            conclude(&rpc->deadline);
        return;
    }
}

void rpcs_stop_awaiting(Sessions *sessions)
{
    LIST_EACH (&sessions->services.rpcs->pending, Rpc, link, rpc) {
        if (!rpc->awaited)
            continue;
        rpc->awaited &= slots_of(sessions, NODE_ALL);
        if (!rpc->awaited)
            deadline_set(&sessions->runtime->deadlines, &rpc->deadline, 0, conclude);
    }
}

const NodeMessage node_message_call = {NODE_MESSAGE("call", RpcCall, FIELD(RpcCall, id, AS_INT),
                                                    FIELD(RpcCall, method, AS_STRING),
                                                    FIELD(RpcCall, subject, AS_STRING)),
                                       on_call};
const NodeMessage node_message_answer = {
    NODE_MESSAGE("answer", RpcCall, FIELD(RpcCall, id, AS_INT), FIELD(RpcCall, answer, AS_VALUE)),
    on_answer};
