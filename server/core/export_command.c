// All of a player's data as one JSON object, but for the password's hash and what is still secret.
#include "protocol/json_read.h"
#include "protocol/json_write.h"
#include "server/core/command.h"
#include "server/core/player.h"
#include "server/core/stats.h"
#include "server/core/summary.h"
#include "server/core/task.h"

enum { MOST_REPLAY_BYTES = 16 << 20 };

typedef struct {
    Task task;
    int64_t player;
    int32_t today;
    Buffer json;
    Buffer summaries;
    size_t replays, omitted;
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

static void on_match(void *context, const FinishedMatch *match)
{
    Export *export = context;
    summaries_add(&export->summaries, match);
    size_t length = strlen(match->record);
    if (match->day >= export->today || export->json.length + length > MOST_REPLAY_BYTES ||
        !json_read(match->record, length)) {
        export->omitted++;
        return;
    }
    buffer_append_string(&export->json, export->replays++ ? "," : "");
    buffer_append(&export->json, match->record, length);
}

static void add_finished(Task *task)
{
    Export *export = (Export *)task;
    buffer_append_string(&export->json, ",\"replays\":[");
    task->status = store_read_history(task->store, export->player, true, on_match, export);
    json_read_release();
    buffer_append_char(&export->json, ']');
    json_write_fields(&export->json, &ending_part,
                      &(Ending){summaries_link(&export->summaries), (int64_t) export->omitted},
                      JSON_FOR_WIRE);
    buffer_append_char(&export->json, '}');
}

static void on_complete(Task *task)
{
    Export *export = (Export *)task;
    export->text = buffer_string(&export->json);
    session_reply(task->session, &export_reply, export);
}

static void export_fini(Task *task)
{
    buffer_fini(&((Export *)task)->json);
    buffer_fini(&((Export *)task)->summaries);
}

static void run_export(Session *session, const void *request)
{
    (void)request;
    const Player *player = session->player;
    Export *export = task_create(session, sizeof *export, export_fini);
    export->player = player->registration->id;
    export->today = arcade_today(session->arcade);
    Buffer *json = &export->json;
    StatsPage page;
    stats_fill(&page, session->arcade, player_name(player), player_is_bot(player),
               &player->counters);
    buffer_append_string(json, "{\"format\":1");
    json_write_fields(json, &stats_page, &page, JSON_FOR_WIRE);
    buffer_append_string(json, ",\"unfinished\":[");
    LIST_EACH (&player->matches, Match, link, match) {
        GameScratch view;
        Events events = events_since(&match->events,
                                     json->length > MOST_REPLAY_BYTES ? match->events.length : 0);
        buffer_append_string(json, match->link.previous ? "," : "");
        json_write_object(json, &unfinished_part, &(Unfinished){match_view(match, &view), events},
                          JSON_FOR_WIRE);
    }
    buffer_append_char(json, ']');
    task_read(&export->task, add_finished, on_complete);
}

const Command command_export = {
    .request = EMPTY_REQUEST("export"),
    .topic = TOPIC_ACCOUNT,
    .needs_account = true,
    .beyond_play = true,
    .run = run_export,
    .sends = MESSAGES(&export_reply),
};
