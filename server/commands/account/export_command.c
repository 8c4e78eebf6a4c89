// All of a player's data as one JSON object, but for the password's hash and what is still secret.
#include <sys/param.h>

#include "protocol/json_write.h"
#include "server/commands/account/account.h"
#include "server/commands/records/stats.h"
#include "server/match/match_view.h"
#include "server/match/record.h"
#include "server/match/summary.h"
#include "server/session/large_reply.h"

// It is made a little at a time, on the threads that the store and others' replies need too.
enum { MOST_REPLAY_BYTES = 16 << 20, BYTES_A_STEP = 128 << 10 };

typedef struct {
    LargeReply reply;
    int64_t player;
    int32_t first_open_day;
    size_t most_bytes;
    Buffer json;
    Buffer copies; // Match *: the unfinished ones of this step
    size_t unfinished;
    Buffer summaries;
    Buffer unsealed;   // int64_t: the finished matches that may be shown
    size_t real_count; // of those, which come before practice
    size_t fetched;
    Buffer records; // of this step; each ends with a NUL
    size_t replays;
    const char *text;
} Export;

typedef struct {
    Value view;
    Events history;
} Unfinished;

typedef struct {
    Span history;
    int64_t replays_omitted;
} Ending;

static const Message export_reply = {
    MESSAGE("export", "reply.export", Export, FIELD_NAMED("export", Export, text, AS_JSON))};
static const Message unfinished_part = {
    PART(Unfinished, FIELD(Unfinished, view, AS_VALUE), FIELD(Unfinished, history, AS_EVENTS))};
static const Message ending_part = {PART(Ending, FIELD(Ending, history, AS_LIST(summary_part)),
                                         FIELD(Ending, replays_omitted, AS_INT))};

static void destroy_copies(Export *export)
{
    BUFFER_EACH (&export->copies, Match *, copy)
        match_destroy(*copy);
    buffer_fini(&export->copies);
}

static void export_fini(Task *task)
{
    Export *export = (Export *)task;
    destroy_copies(export);
    job_discard(task->runtime, &export->json);
    job_discard(task->runtime, &export->records);
    buffer_fini(&export->summaries);
    buffer_fini(&export->unsealed);
    large_reply_fini(task);
}

static bool claim_memory(Export *export)
{
    return task_claim_memory(&export->reply.task, export->json.length + export->records.length, 0);
}

static bool has_more_replays(const Export *export)
{
    return export->fetched < BUFFER_COUNT(&export->unsealed, int64_t);
}

static void keep_record(void *context, const FinishedMatch *match)
{
    Export *export = context;
    size_t length = strlen(match->record);
    if (export->json.length + export->records.length + length <= export->most_bytes)
        buffer_append(&export->records, match->record, length + 1);
    else
        export->unsealed.length = 0; // the older ones would only be read to be left out too
}

static void read_records(Task *task)
{
    Export *export = (Export *)task;
    while (task->status != STORE_FAILED && has_more_replays(export) &&
           export->records.length < BYTES_A_STEP && job_has_time(&task->job))
        task->status = store_read_finished(
            task->store, BUFFER_ITEMS(&export->unsealed, int64_t)[export->fetched++], keep_record,
            export);
}

static void add_records(Task *task)
{
    Export *export = (Export *)task;
    for (size_t at = 0; at < export->records.length; at += strlen(export->records.data + at) + 1) {
        if (!record_is_json(export->records.data + at))
            continue;
        buffer_append_string(&export->json, export->replays++ ? "," : "");
        buffer_append_string(&export->json, export->records.data + at);
    }
    buffer_fini(&export->records);
    if (has_more_replays(export))
        return;
    buffer_append_char(&export->json, ']');
    Span history = summaries_link(&export->summaries);
    json_write_fields(&export->json, &ending_part,
                      &(Ending){history, (int64_t)(history.count - export->replays)},
                      JSON_FOR_WIRE);
    buffer_append_char(&export->json, '}');
    export->text = buffer_string(&export->json);
}

static void on_records_read(Task *task);

static void on_records_added(Task *task)
{
    Export *export = (Export *)task;
    if (!claim_memory(export))
        return;
    if (export->text)
        large_reply_send(&export->reply, (Value){&export_reply, export}, export->json.length);
    else
        task_run(task, LANE_STORE, read_records, on_records_read);
}

static void on_records_read(Task *task)
{
    if (claim_memory((Export *)task))
        task_run(task, LANE_RENDER, add_records, on_records_added);
}

static void list_match(void *context, const FinishedMatch *match)
{
    Export *export = context;
    summaries_add(&export->summaries, match);
    if (match->day >= export->first_open_day)
        return;
    bool is_practice = strcmp(match->mode, mode_names[MODE_PRACTICE]) == 0;
    size_t place = is_practice ? export->unsealed.length : export->real_count++ * sizeof(int64_t);
    buffer_splice(&export->unsealed, place, 0, &match->match, sizeof match->match);
}

static void read_history(Task *task)
{
    Export *export = (Export *)task;
    buffer_append_string(&export->json, "],\"replays\":[");
    task->status = store_read_history(task->store, export->player, list_match, export);
    read_records(task);
}

static void add_unfinished(Task *task)
{
    Export *export = (Export *)task;
    BUFFER_EACH (&export->copies, Match *, copy) {
        GameScratch view;
        Unfinished shown = {match_view(*copy, 0, &view), events_since(&(*copy)->events, 0)};
        buffer_append_string(&export->json, export->unfinished++ ? "," : "");
        json_write_object(&export->json, &unfinished_part, &shown, JSON_FOR_WIRE);
    }
    destroy_copies(export);
}

// The matches stand still between the steps, since the session reads nothing.
static void copy_unfinished(Task *task)
{
    Export *export = (Export *)task;
    if (!claim_memory(export))
        return;
    size_t place = 0, bytes = 0;
    LIST_EACH (&task->session->player->matches, Match, link, match) {
        if (place++ < export->unfinished || bytes >= BYTES_A_STEP)
            continue;
        size_t from = export->json.length > export->most_bytes ? match->events.length : 0;
        Match *copy = match_copy(match, from, match->moves.length);
        *BUFFER_PUSH(&export->copies, Match *) = copy;
        bytes += match_memory(copy);
    }
    if (bytes)
        task_run(task, LANE_RENDER, add_unfinished, copy_unfinished);
    else
        task_read(task, read_history, on_records_read);
}

static void run_export(Session *session, const void *request)
{
    (void)request;
    const Player *player = session->player;
    Export *export = task_create(session, sizeof *export, export_fini);
    export->player = player->id;
    export->first_open_day = runtime_first_open_day(session->runtime);
    export->most_bytes = MIN(MOST_REPLAY_BYTES, session->runtime->memory.limit / 4);
    StatsPage page;
    stats_fill(&page, session->runtime, player_name(player), player_is_bot(player),
               &player->counters);
    buffer_append_string(&export->json, "{\"format\":1");
    json_write_fields(&export->json, &stats_page, &page, JSON_FOR_WIRE);
    buffer_append_string(&export->json, ",\"unfinished\":[");
    task_resume(&export->reply.task, copy_unfinished);
}

const Command command_export = {
    .request = EMPTY_REQUEST("export"),
    .topic = TOPIC_ACCOUNT,
    .needs_account = true,
    .needs_password = true,
    .run = run_export,
    .sends = MESSAGES(&export_reply),
};
