// The faults between a simulated node and its store.
#pragma once

#include "tests/support/sim.h"

void sim_store_run_with_fault(Sim *sim, Job *job);
