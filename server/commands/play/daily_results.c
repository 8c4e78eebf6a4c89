#include "server/commands/play/daily_results.h"

#include <stdlib.h>

enum { SHOWN_RESULTS = 12 };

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
    bool today_is_used;
} Outcome;

static const Message result_part = {
    PART(Result, FIELD(Result, won, AS_BOOL), FIELD(Result, score, AS_FLAT_VALUE),
         FIELD(Result, players, AS_INT), FIELD(Result, yours, AS_BOOL, .screen_only = true),
         FIELD(Result, most, AS_INT, .screen_only = true))};

#define OUTCOME_FIELDS                                                                 \
    FIELD(Outcome, game, AS_STRING), FIELD(Outcome, starts_at, AS_INT),                \
        FIELD(Outcome, ends_at, AS_INT), FIELD(Outcome, you, AS_POINTER(result_part)), \
        FIELD(Outcome, streak, AS_INT), FIELD(Outcome, best_streak, AS_INT),           \
        FIELD(Outcome, players, AS_INT), FIELD(Outcome, better_than, AS_INT)

const Message daily_results_share = {MESSAGE("share", "daily.share", Outcome, OUTCOME_FIELDS)};
const Message daily_results_reply = {MESSAGE(
    "daily", "reply.daily", Outcome, OUTCOME_FIELDS, FIELD(Outcome, results, AS_LIST(result_part)),
    FIELD(Outcome, shown, AS_LIST(result_part), .screen_only = true),
    FIELD(Outcome, today_is_used, AS_BOOL, .screen_only = true), FIELD(Outcome, share, AS_STRING))};

static int best_first(const void *a, const void *b)
{
    const Result *left = a, *right = b;
    return (left->merit < right->merit) - (left->merit > right->merit);
}

static void list_results(const DailyAttempt *daily, const Buffer *rows, Buffer *results,
                         Outcome *outcome)
{
    const Game *game = games[game_find(daily->game)];
    int64_t most = 0, own_merit = game_merit(game, daily->won, daily->measure);
    BUFFER_EACH (rows, DailyResult, stored) {
        int64_t merit = game_merit(game, stored->won, stored->measure);
        *BUFFER_PUSH(results, Result) = (Result){.won = stored->won,
                                                 .yours = daily->finished && merit == own_merit,
                                                 .measure = stored->measure,
                                                 .players = stored->players,
                                                 .merit = merit};
        outcome->players += stored->players;
        outcome->better_than += daily->finished && merit < own_merit ? stored->players : 0;
        most = MAX(most, stored->players);
    }
    outcome->results = outcome->shown = BUFFER_SPAN(results, Result);
    outcome->shown.count = MIN(outcome->shown.count, SHOWN_RESULTS);
    if (results->length)
        qsort(results->data, outcome->results.count, sizeof(Result), best_first);
    BUFFER_EACH (results, Result, result) {
        result->most = most;
        if (result->won || result->measure)
            result->score = (Value){game->score, &result->measure};
        if (result->yours)
            outcome->you = result;
    }
}

void daily_results_send(Session *session, const DailyAttempt *own, const Buffer *stored)
{
    const Daily *daily =
        &counters_read_standing(&session->player->counters, game_find(own->game))->daily;
    Outcome outcome = {
        .game = own->game,
        .starts_at = own->day * SECONDS_A_DAY,
        .ends_at = (own->day + 1) * SECONDS_A_DAY,
        .today_is_used = own->day == runtime_today(session->runtime) && own->streak,
        .streak = own->streak,
        .best_streak = daily->best_streak,
    };
    Buffer results = {0}, share = {0};
    list_results(own, stored, &results, &outcome);
    Screen screen = session_bare_screen(session);
    if (outcome.you)
        render_text(&share, &screen, (Value){&daily_results_share, &outcome});
    outcome.share = buffer_string(&share);
    session_reply(session, &daily_results_reply, &outcome);
    buffer_fini(&results);
    buffer_fini(&share);
}
