#include "server/session/find_account.h"

static void find(Task *task)
{
    FindAccount *search = (FindAccount *)task;
    task->status = store_find_account(task->store, search->name.key, &search->account);
    if (task->status == STORE_OK)
        search->work(task);
}

static void on_found(Task *task)
{
    FindAccount *search = (FindAccount *)task;
    if (task->status == STORE_OK)
        search->then(task);
    else
        session_refuse_as(task->session, &refusal_no_player, search->name.shown);
}

void find_account_run(FindAccount *search, const char *name, TaskFn *work, TaskFn *then)
{
    if (!name_parse(name, &search->name, &(Refusal){0}))
        *search->name.key = '\0'; // which nobody has
    search->work = work;
    search->then = then;
    task_read(&search->task, find, on_found);
}
