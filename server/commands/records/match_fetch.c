#include "server/commands/records/match_fetch.h"

#include <stdlib.h>

#include "common/log.h"

enum { QUICK_TO_PARSE = 32 << 10 };

void match_fetch_copy(MatchFetch *fetch, const Match *match, TaskFn *then)
{
    fetch->match = match_copy(match, 0, 0);
    task_resume(&fetch->reply.task, then);
}

static void parse(Task *task)
{
    MatchFetch *fetch = (MatchFetch *)task;
    Refusal cause;
    fetch->match = record_parse(buffer_string(&fetch->text), NULL, &fetch->stored, &cause);
    buffer_fini(&fetch->text);
    fetch->unreadable = !fetch->match;
    if (fetch->match)
        return;
    char *words = record_describe(&cause);
    log_error("unreadable", "match %s cannot be read (%s)", match_name(fetch->id).text, words);
    free(words);
}

static void note_newest(void *context, const FinishedMatch *finished)
{
    MatchFetch *fetch = context;
    fetch->id = fetch->id ? fetch->id : finished->match;
}

static void keep_text(void *fetch, const FinishedMatch *finished)
{
    buffer_append_string(&((MatchFetch *)fetch)->text, finished->record);
}

static void read_text(Task *task)
{
    MatchFetch *fetch = (MatchFetch *)task;
    if (!fetch->id && fetch->player)
        store_read_history(task->store, fetch->player, note_newest, fetch);
    task->status = store_read_finished(task->store, fetch->id, keep_text, fetch);
    if (task->status == STORE_OK && fetch->text.length <= QUICK_TO_PARSE)
        parse(task);
}

// A long one is parsed on another thread, since saving must not wait for that.
static void on_text(Task *task)
{
    MatchFetch *fetch = (MatchFetch *)task;
    if (!fetch->text.length)
        fetch->then(task);
    else if (task_claim_memory(task, fetch->text.length, 0))
        task_run(task, LANE_RENDER, parse, fetch->then);
}

void match_fetch_stored(MatchFetch *fetch, int64_t id, int64_t player, TaskFn *then)
{
    fetch->id = id;
    fetch->player = player;
    fetch->then = then;
    task_read(&fetch->reply.task, read_text, on_text);
}

void match_fetch_fini(Task *task)
{
    MatchFetch *fetch = (MatchFetch *)task;
    if (fetch->match)
        match_destroy(fetch->match);
    job_discard(task->runtime, &fetch->text);
    large_reply_fini(task);
}
