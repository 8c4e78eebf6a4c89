// The other servers on this store, if any, and typed messages to them. A server that is alone has
// no others, so what is sent to everybody reaches only itself.
#pragma once

#include "server/session/session.h"

enum { NODE_HERE = 0 };

typedef struct Cluster Cluster;

typedef struct {
    Sessions *sessions;
    int64_t sender;
    size_t bytes;       // that it took on the way
    const Match *match; // NULL if none came with it, or if this node has other rules or data
} Delivery;

typedef struct {
    Message message;
    void (*receive)(const Delivery *delivery, const void *message);
} NodeMessage;

#define NODE_MESSAGE(name, Type, ...)            \
    {                                            \
        MESSAGE(name, "node", Type, __VA_ARGS__) \
    }

typedef struct {
    const NodeMessage *const *messages; // ends with NULL
    Span types;                         // for message_unpack()
    // The link to it has ended. It keeps its rooms if it was this node that had been given up.
    void (*node_gone)(Sessions *sessions, int64_t node, bool keeps_its_rooms);
    void (*rejoined)(Sessions *sessions); // after the others had given this node up
} ClusterSetup;

// If it cannot join the others, `error` says why, and it is alone.
Cluster *cluster_create(Sessions *sessions, const ClusterSetup *setup, Buffer *error);
// Once the server is stopping and otherwise idle: whether it has told the others.
bool cluster_has_left(Cluster *cluster);
void cluster_destroy(Cluster *cluster);

static inline Cluster *cluster_of(const Sessions *sessions)
{
    return sessions->services.cluster;
}

// Nodes, without this one.
Span cluster_others(const Cluster *cluster);
// Whether messages cannot get through just now.
bool cluster_is_cut_off(const Cluster *cluster);
// Whether they cannot, or so many wait that what can wait should. Afterwards the proxies are woken.
bool cluster_is_backed_up(const Cluster *cluster);
// This node's, or -1 when its store cannot be shared.
int cluster_slot(const Cluster *cluster);
// NODE_HERE unless another has it.
int64_t cluster_node_of_slot(const Cluster *cluster, int slot);

// It waits for as long as the store is away. NODE_ALL is all the others. To NODE_HERE, it is
// received inside this call.
void cluster_send(Cluster *cluster, int64_t node, const NodeMessage *kind, const void *message);
// To another node, with a finished match or NULL.
void cluster_send_match(Cluster *cluster, int64_t node, const NodeMessage *kind,
                        const void *message, const Match *match);
// Here and to all the others.
void cluster_send_to_all(Cluster *cluster, const NodeMessage *kind, const void *message);
// To the others, unless they cannot be reached: it would be stale by the time they can.
void cluster_send_if_fresh(Cluster *cluster, const NodeMessage *kind, const void *message);
