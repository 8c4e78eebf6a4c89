// One server: it owns the parts, connects them, and starts and stops them. It does no I/O, and one
// thread owns it and all that it holds.
#pragma once

#include "server/commands/play/play.h"
#include "server/commands/social/social.h"
#include "server/players/rescore.h"
#include "server/remote/remote_protocol.h"
#include "server/rooms/room.h"

// Set the borrowed members of `runtime`, and leave the rest zeroed.
typedef struct {
    Runtime runtime;
    Players players;
    Rescore rescore;
    Sessions sessions;
    Cluster *cluster;
    Rpcs rpcs;
    Rooms rooms;
    Remote remote;
    Queues queues;
    HouseScores house_scores;
} App;

// On false `error` says why, and it must be stopped as usual.
bool app_init(App *app, Buffer *error);
// Tells every session and closes it. Keep hosting until app_is_idle() and cluster_has_left().
void app_stop(App *app);
bool app_is_idle(const App *app);
void app_fini(App *app);
