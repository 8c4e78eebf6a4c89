// A task that reads something of a player who is named.
#pragma once

#include "server/players/name.h"
#include "server/session/command.h"
#include "server/session/task.h"

// The first member of the task's own struct.
typedef struct {
    Task task;
    Name name;
    Account account;
    TaskFn *work, *then;
} FindAccount;

// Finds the account, then runs `work` on the store's thread and `then` on the loop. If there is
// no such player, it refuses instead.
void find_account_run(FindAccount *search, const char *name, TaskFn *work, TaskFn *then);
