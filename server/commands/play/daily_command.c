// The daily challenge: one key a game for everybody, each UTC day.
#include <sodium.h>
#include <stdio.h>

#include "server/commands/play/play.h"
#include "server/session/task.h"

enum { SHOWN_RESULTS = 12 };

typedef struct {
    const char *game;
} DailyRequest;

typedef struct {
    bool won, yours;
    int32_t measure;
    Value score;
    int64_t players, most;
    int64_t merit;
} Result;

typedef struct {
    const char *game;
    int64_t starts_at, ends_at;
    int64_t players, better_than, streak, best_streak;
    const Result *you;
    Span results, shown;
    const char *share;
} Outcome;

typedef struct {
    Task task;
    int game;
    int64_t day;

} DailyTask;

static const Message result_part = {
    PART(Result, FIELD(Result, won, AS_BOOL), FIELD(Result, score, AS_FLAT_VALUE),
         FIELD(Result, players, AS_INT), FIELD(Result, yours, AS_BOOL, .screen_only = true),
         FIELD(Result, most, AS_INT, .screen_only = true))};

#define OUTCOME_FIELDS                                                                 \
    FIELD(Outcome, game, AS_STRING), FIELD(Outcome, starts_at, AS_INT),                \
        FIELD(Outcome, ends_at, AS_INT), FIELD(Outcome, you, AS_POINTER(result_part)), \
        FIELD(Outcome, streak, AS_INT), FIELD(Outcome, best_streak, AS_INT),           \
        FIELD(Outcome, players, AS_INT), FIELD(Outcome, better_than, AS_INT)

static const Message share_line = {MESSAGE("share", "daily.share", Outcome, OUTCOME_FIELDS)};
static const Message outcome_reply = {MESSAGE(
    "daily", "reply.daily", Outcome, OUTCOME_FIELDS, FIELD(Outcome, results, AS_LIST(result_part)),
    FIELD(Outcome, shown, AS_LIST(result_part), .screen_only = true),
    FIELD(Outcome, share, AS_STRING))};

static int best_first(const void *a, const void *b)
{
    const Result *left = a, *right = b;
    return (left->merit < right->merit) - (left->merit > right->merit);
}

static void list_results(const DailyTask *daily_task, const Daily *daily, Buffer *results,
                         Outcome *outcome)
{
    const Game *game = games[daily_task->game];
    int64_t most = 0, own_merit = game_merit(game, daily->won, (int32_t)daily->measure);
    BUFFER_EACH (&daily_task->task.rows, DailyResult, stored) {
        int64_t merit = game_merit(game, stored->won, stored->measure);
        *BUFFER_PUSH(results, Result) = (Result){.won = stored->won,
                                                 .yours = daily->finished && merit == own_merit,
                                                 .measure = stored->measure,
                                                 .players = stored->players,
                                                 .merit = merit};
        outcome->players += stored->players;
        outcome->better_than += merit < own_merit ? stored->players : 0;
        most = MAX(most, stored->players);
    }
    outcome->results = outcome->shown = BUFFER_SPAN(results, Result);
    outcome->shown.count = MIN(outcome->shown.count, SHOWN_RESULTS);
    if (results->length)
        qsort(results->data, outcome->results.count, sizeof(Result), best_first);
    BUFFER_EACH (results, Result, result) {
        result->most = most;
        if (result->won || game->more_is_better)
            result->score = (Value){game->score, &result->measure};
        if (result->yours)
            outcome->you = result;
    }
}

static void on_results_read(Task *task)
{
    const DailyTask *daily_task = (DailyTask *)task;
    Session *session = task->session;
    const Daily *daily =
        &counters_read_standing(&session->player->counters, daily_task->game)->daily;
    Outcome outcome = {
        .game = games[daily_task->game]->name,
        .starts_at = daily_task->day * SECONDS_A_DAY,
        .ends_at = (daily_task->day + 1) * SECONDS_A_DAY,
        .streak = daily->streak,
        .best_streak = daily->best_streak,
    };
    Buffer results = {0}, share = {0};
    list_results(daily_task, daily, &results, &outcome);
    Screen screen = session_bare_screen(session);
    render_text(&share, &screen, (Value){&share_line, &outcome});
    outcome.share = buffer_string(&share);
    session_reply(session, &outcome_reply, &outcome);
    buffer_fini(&results);
    buffer_fini(&share);
}

static void read_results(Task *task)
{
    DailyTask *daily_task = (DailyTask *)task;
    task->status = store_read_daily(task->store, daily_task->day, games[daily_task->game]->name,
                                    &daily_task->task.rows);
}

static Key key_of(const Sessions *sessions, int game, int32_t day)
{
    char label[64];
    int length = snprintf(label, sizeof label, "daily %s %d", games[game]->name, day);
    Key key;
    crypto_auth_hmacsha256(key.bytes, (const uint8_t *)label, (size_t)length,
                           store_secret(sessions->runtime->store)->bytes);
    return key;
}

static void attempt(Session *session, int game, int32_t today)
{
    MatchPlan plan = {.game = game,
                      .mode = MODE_DAILY,
                      .key = key_of(session->sessions, game, today),
                      .sealed = true};
    Match *match = play_start(session, &plan, (Arguments){0});
    if (!match)
        return;
    match->day = today;
    Daily *daily = &counters_standing(&session->player->counters, game)->daily;
    int64_t streak = daily_streak(daily, today) + 1;
    *daily = (Daily){.played = daily->played + 1,
                     .streak = streak,
                     .best_streak = MAX(daily->best_streak, streak),
                     .day = today};
    play_report(session, match, 0);
}

static void run_daily(Session *session, const void *request)
{
    int game = command_find_game(session, ((const DailyRequest *)request)->game);
    if (game < 0)
        return;
    int32_t today = runtime_today(session->runtime);
    LIST_EACH (&session->player->matches, Match, link, match) {
        if (match->game == game && match->day == today) {
            play_return_to(session, match);
            return;
        }
    }
    if (counters_read_standing(&session->player->counters, game)->daily.day < today) {
        attempt(session, game, today);
        return;
    }
    DailyTask *daily_task = task_create(session, sizeof *daily_task, NULL);
    daily_task->game = game;
    daily_task->day = today;
    task_read(&daily_task->task, read_results, on_results_read);
}

const Command command_daily = {
    .request = REQUEST("daily", DailyRequest, FIELD(DailyRequest, game, AS_STRING)),
    .topic = TOPIC_RECORDS,
    .needs_account = true,
    .run = run_daily,
    .sends = MESSAGES(&play_moved, &outcome_reply, &share_line),
};
