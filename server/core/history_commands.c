// Finished matches: the list, and each one again.
#include "common/log.h"
#include "server/core/lookup.h"
#include "server/core/play.h"
#include "server/core/player.h"
#include "server/core/record.h"
#include "server/core/summary.h"

enum { LINES_A_PAGE = 15 };

typedef struct {
    const char *name;
    int32_t page;
} HistoryRequest;

typedef struct {
    const char *name;
    Span matches, shown;
    int32_t next_page;
} History;

typedef struct {
    Lookup lookup;
    int32_t page;
    Buffer summaries;
} Listing;

typedef struct {
    const char *match;
} ReplayRequest;

typedef struct {
    Task task;
    int64_t id, player; // without an id, the player's newest
    Match *match;
    bool sealed;
    Record stored;
} Fetch;

static const Message history_reply = {
    MESSAGE("history", "reply.history", History, FIELD(History, name, AS_STRING, .optional = true),
            FIELD(History, matches, AS_LIST(summary_part)),
            FIELD(History, shown, AS_LIST(summary_part), .screen_only = true),
            FIELD(History, next_page, AS_INT, .screen_only = true))};

static const Message no_replay = {REFUSAL("no_match", "error.no_replay")};
static const Message not_finished = {REFUSAL("not_finished", "error.not_finished")};
static const Message still_sealed = {REFUSAL("sealed", "error.sealed")};
static const Message unreadable = {REFUSAL("unreadable", "error.unreadable")};

// Without a page, JSON gets every match, and the screen the first page.
static void show_history(Session *session, const char *name, Buffer *summaries, int32_t page)
{
    Span all = summaries_link(summaries);
    size_t first = MIN((size_t)(MAX(page, 1) - 1) * LINES_A_PAGE, all.count),
           count = MIN(all.count - first, LINES_A_PAGE);
    Span shown = {count ? (const Summary *)all.items + first : NULL, count};
    session_reply(session, &history_reply,
                  &(History){name, page ? shown : all, shown,
                             first + count < all.count ? MAX(page, 1) + 1 : 0});
}

static void read_history(Task *task)
{
    Listing *listing = (Listing *)task;
    task->status = store_read_history(task->store, listing->lookup.account.id, false, summaries_add,
                                      &listing->summaries);
}

static void on_history(Task *task)
{
    Listing *listing = (Listing *)task;
    show_history(task->session, listing->lookup.account.name, &listing->summaries, listing->page);
}

static void listing_fini(Task *task)
{
    buffer_fini(&((Listing *)task)->summaries);
}

static void run_history(Session *session, const void *object)
{
    HistoryRequest asked = *(const HistoryRequest *)object, *request = &asked;
    if (asked.name && asked.name[0] >= '1' && asked.name[0] <= '9' &&
        !asked.name[1]) // no name is so short
        asked = (HistoryRequest){.page = asked.name[0] - '0'};
    const Player *player = session->player;
    if (request->name || player->registration) {
        Listing *listing = task_create(session, sizeof *listing, listing_fini);
        listing->page = request->page;
        lookup_run(&listing->lookup, request->name ? request->name : player_name(player),
                   read_history, on_history);
        return;
    }
    Buffer summaries = {0};
    for (Link *link = player->finished.last; link; link = link->previous) {
        FinishedMatch finished = summary_of_match(LIST_ITEM(link, Match, link));
        summaries_add(&summaries, &finished);
    }
    show_history(session, NULL, &summaries, request->page);
    buffer_fini(&summaries);
}

// A stored match has no state to take the answer from, so its caller gives that.
static void show_replay(Session *session, const Match *match, const char *answer)
{
    if (match->day >= arcade_today(session->arcade)) {
        session_refuse_as(session, &still_sealed, "");
        return;
    }
    Record record;
    record_init(&record, match);
    if (answer)
        SET_STRING(record.answer, answer);
    session_reply(session, &record_message, &record);
    record_fini(&record);
}

static void on_record(void *context, const FinishedMatch *finished)
{
    Fetch *fetch = context;
    Refusal cause;
    fetch->match = record_parse(finished->record, &fetch->stored, &cause);
    if (fetch->match)
        return;
    char *words = record_describe(&cause);
    log_error("unreadable", "match %s cannot be read (%s)", match_name(fetch->id).text, words);
    free(words);
}

static void note_newest(void *context, const FinishedMatch *finished)
{
    Fetch *fetch = context;
    fetch->id = fetch->id ? fetch->id : finished->match;
}

static void fetch_record(Task *task)
{
    if (((Fetch *)task)->player)
        store_read_history(task->store, ((Fetch *)task)->player, false, note_newest, task);
    task->status = store_read_finished(task->store, ((Fetch *)task)->id, on_record, task);
}

static void on_fetched(Task *task)
{
    Fetch *fetch = (Fetch *)task;
    if (fetch->match)
        show_replay(task->session, fetch->match, fetch->stored.answer);
    else
        session_refuse_as(task->session,
                          task->status == STORE_OK ? &unreadable
                          : fetch->sealed          ? &still_sealed
                                                   : &no_replay,
                          "");
}

static void fetch_fini(Task *task)
{
    if (((Fetch *)task)->match)
        match_destroy(((Fetch *)task)->match);
}

static void run_replay(Session *session, const void *request)
{
    const char *name = ((const ReplayRequest *)request)->match;
    const Player *player = session->player;
    Match *match = player_recall_match(player, name);
    if (match && match->status == STATUS_PLAYING) {
        session_refuse_as(session, &not_finished, "");
    } else if (match && !match->sealed) {
        show_replay(session, match, NULL);
    } else {
        Fetch *fetch = task_create(session, sizeof *fetch, fetch_fini);
        fetch->id = match ? match->id : name ? match_id_of(name) : 0;
        fetch->player = !match && !name && player->registration ? player->registration->id : 0;
        fetch->sealed = match != NULL;
        task_read(&fetch->task, fetch_record, on_fetched);
    }
}

const Command command_history = {
    .request =
        REQUEST("history", HistoryRequest, FIELD(HistoryRequest, name, AS_STRING, .optional = true),
                FIELD(HistoryRequest, page, AS_INT_IN(1, STORE_HISTORY_KEPT), .optional = true)),
    .topic = TOPIC_RECORDS,
    .run = run_history,
    .sends = MESSAGES(&history_reply, &refusal_no_player),
};

const Command command_replay = {
    .request =
        REQUEST("replay", ReplayRequest, FIELD(ReplayRequest, match, AS_STRING, .optional = true)),
    .topic = TOPIC_RECORDS,
    .run = run_replay,
    .sends = MESSAGES(&record_message, &no_replay, &not_finished, &still_sealed, &unreadable),
};
