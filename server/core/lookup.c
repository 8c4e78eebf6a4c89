#include "server/core/lookup.h"

static void find(Task *task)
{
    Lookup *lookup = (Lookup *)task;
    task->status = store_find_account(task->store, lookup->name.key, &lookup->account);
    if (task->status == STORE_OK)
        lookup->work(task);
}

static void on_found(Task *task)
{
    Lookup *lookup = (Lookup *)task;
    if (task->status == STORE_OK)
        lookup->then(task);
    else
        session_refuse_as(task->session, &refusal_no_player, lookup->name.shown);
}

void lookup_run(Lookup *lookup, const char *name, TaskFn *work, TaskFn *then)
{
    if (!name_parse(name, &lookup->name, &(Refusal){0}))
        *lookup->name.key = '\0'; // which nobody has
    lookup->work = work;
    lookup->then = then;
    task_read(&lookup->task, find, on_found);
}
