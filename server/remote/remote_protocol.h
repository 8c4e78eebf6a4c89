// A player stays on its own node, its home. When its room is on another, a proxy holds its place
// there. remote_home.c and remote_proxy.c are the two sides, and these are their messages.
#pragma once

#include "server/cluster/cluster.h"

// Both sides of this node. Zeroed is none.
typedef struct Remote {
    struct RemotePlace *places; // by id
    struct Proxy *proxies;      // by home and id
    int64_t last_id;
} Remote;

// Makes a proxy, or says what has changed about its player.
typedef struct {
    int64_t proxy, player;
    const char *name; // empty for a guest
    const char *counters;
    bool begins, bot;
    Span ignored; // int64_t
} ProxyIdentity;

// Has the proxy run a command.
typedef struct {
    int64_t proxy, number;
    Value request;
} ProxyRequest;

// Ends the proxy. With neither of the last two, its player has disconnected.
typedef struct {
    int64_t proxy;
    bool leaves, may_return;
} ProxyEnd;

typedef enum { RELAY_PUSH, RELAY_REPLY, RELAY_REFUSAL, RELAY_REDRAW } RelayKind;

// One thing that the proxy was told, for its home to render.
typedef struct {
    RelayKind kind;
    Value value;
    bool unsaved;
} Relayed;

// From the proxy. A match that the player has finished comes with it.
typedef struct {
    int64_t proxy;
    const char *packed; // `output`, as the proxy's codec has packed it
    Span output;        // Relayed
    const char *changes, *game;
    PlaceView place;
    int32_t seat;        // in that match
    int32_t throttle_ms; // that the request has earned
    bool stored;         // not if the proxy is a guest, whose player may have registered since
    int64_t answered;    // the number of a request, or 0
    bool over;
} ProxyReport;

extern const Message relayed_part;
extern const NodeMessage node_message_identity, node_message_request, node_message_end,
    node_message_report;
// The same as a report, for sending it.
extern const NodeMessage node_message_packed_report;
