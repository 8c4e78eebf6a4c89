// A task that reads something of a player who is named.
#pragma once

#include "server/core/command.h"
#include "server/core/name.h"
#include "server/core/task.h"

// The first member of the task's own struct.
typedef struct {
    Task task;
    Name name;
    Account account;
    TaskFn *work, *then;
} Lookup;

// Finds the account, then runs `work` on the store's thread and `then` on the loop. If there is
// no such player, it refuses instead.
void lookup_run(Lookup *lookup, const char *name, TaskFn *work, TaskFn *then);
