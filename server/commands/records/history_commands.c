// Finished matches: the list, and each one again.
#include "server/commands/records/match_fetch.h"
#include "server/commands/records/records.h"
#include "server/match/summary.h"
#include "server/players/player_matches.h"
#include "server/session/find_account.h"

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
    FindAccount search;
    int32_t page;
} HistoryTask;

typedef struct {
    const char *match;
} ReplayRequest;

typedef struct {
    MatchFetch fetch;
    bool sealed;
    Record record;
} Replay;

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
    HistoryTask *listing = (HistoryTask *)task;
    task->status =
        store_read_history(task->store, listing->search.account.id, summaries_add, &task->rows);
}

static void on_history(Task *task)
{
    HistoryTask *listing = (HistoryTask *)task;
    show_history(task->session, listing->search.account.name, &task->rows, listing->page);
}

static void run_history(Session *session, const void *object)
{
    const HistoryRequest *request = object;
    const Player *player = session->player;
    if (request->name || player->registration) {
        HistoryTask *listing = task_create(session, sizeof *listing, NULL);
        listing->page = request->page;
        find_account_run(&listing->search, request->name ? request->name : player_name(player),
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

static void on_fetched(Task *task)
{
    Replay *replay = (Replay *)task;
    MatchFetch *fetch = &replay->fetch;
    const Match *match = fetch->match;
    if (fetch->unreadable) {
        session_refuse_as(task->session, &unreadable, "");
    } else if (match ? match->day >= runtime_first_open_day(task->runtime) : replay->sealed) {
        session_refuse_as(task->session, &still_sealed, "");
    } else if (!match) {
        session_refuse_as(task->session, &no_replay, "");
    } else {
        record_init(&replay->record, match);
        if (fetch->id)
            SET_STRING(replay->record.answer, fetch->stored.answer);
        large_reply_send(&fetch->reply, (Value){&record_message, &replay->record},
                         large_reply_size_of_events(match->events.length));
    }
}

static void replay_fini(Task *task)
{
    record_fini(&((Replay *)task)->record);
    match_fetch_fini(task);
}

static void run_replay(Session *session, const void *request)
{
    const char *name = ((const ReplayRequest *)request)->match;
    const Player *player = session->player;
    const Match *match = player_recall_match(player, name);
    if (match && match->status == STATUS_PLAYING) {
        session_refuse_as(session, &not_finished, "");
        return;
    }
    Replay *replay = task_create(session, sizeof *replay, replay_fini);
    replay->sealed = match && match->sealed;
    if (match && !match->sealed)
        match_fetch_copy(&replay->fetch, match, on_fetched);
    else if (match || name)
        match_fetch_stored(&replay->fetch, match ? match->id : match_id_of(name), 0, on_fetched);
    else
        match_fetch_stored(&replay->fetch, 0, player->registration ? player->id : 0, on_fetched);
}

const Command command_history = {
    .request =
        REQUEST("history", HistoryRequest, FIELD(HistoryRequest, name, AS_STRING, .optional = true),
                FIELD(HistoryRequest, page, AS_INT_IN(1, STORE_HISTORY_KEPT), .optional = true,
                      .by_value = true)),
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
