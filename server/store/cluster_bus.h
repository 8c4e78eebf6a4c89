// Messages between the servers that share a store, and which of those servers live. The messages of
// one sender arrive once and in order, and wait while their receiver is busy.
#pragma once

#include "server/store/store.h"

enum { BUS_MOST_NODES = 28, NODE_ALL = -1 };

typedef struct {
    int64_t id;   // its store's epoch
    int64_t term; // rises each time that it was given up for dead
    int32_t slot; // no other living node has it
} Node;

typedef struct {
    int64_t node; // the receiver or the sender
    char *body;
} BusMessage;

// One exchange. Zeroed is ready.
typedef struct {
    Buffer outgoing; // BusMessage; freed and emptied once they are sent
    bool leaving;
    Buffer incoming;   // BusMessage; the caller frees and empties it
    Buffer nodes;      // Node: all that live, this one too
    const char *error; // NULL unless it failed
} BusRound;

// The first member of its own struct. One thread at a time may use it.
typedef struct ClusterBus ClusterBus;
struct ClusterBus {
    // Sends, waits a short while for messages, and receives. Unless it is called again within
    // seconds, the others give this node up.
    void (*exchange)(ClusterBus *bus, BusRound *round);
    // From any thread: cuts the present or the next wait short.
    void (*interrupt)(ClusterBus *bus);
    void (*close)(ClusterBus *bus);
};

// The bus of a PostgreSQL store. For any other it gives NULL without an error.
ClusterBus *cluster_bus_open(const Store *store, BusRound *round, Buffer *error);
