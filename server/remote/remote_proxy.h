// A session and a player here for one who is connected to another node. Rooms treat it as any
// other. Its results go to the store from here, and what it is told goes home once they have.
#pragma once

#include "server/cluster/cluster_rpc.h"
#include "server/remote/remote_protocol.h"

// Whether a proxy keeps a place in a room for the player of that name.
extern const RpcMethod rpc_place;

// The player is leaving this node: a proxy without a session keeps its place in a room.
void proxy_keep_place(Player *player);
void proxies_forget_node(Sessions *sessions, int64_t node);
