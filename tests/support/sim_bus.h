// The link between simulated nodes, in memory.
#pragma once

#include "tests/support/sim.h"

// For the Host.
ClusterBus *sim_bus_open(Sim *sim, BusRound *round);
// Whether its last exchange has moved a message or told of a change.
bool sim_bus_was_busy(const Sim *sim);
// While a node is cut off, its exchanges fail.
void sim_bus_cut(Sim *sim, bool cut);
// The others take the node for dead. It joins them again with its next exchange.
void sim_bus_give_up(Sim *sim);
