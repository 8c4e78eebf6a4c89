// The daily challenge: one match a game for everybody, each UTC day.
#include <sodium.h>
#include <stdio.h>
#include <strings.h>
#include <time.h>

#include "server/commands/play/daily_results.h"
#include "server/commands/play/play.h"
#include "server/match/record.h"
#include "server/players/player_matches.h"
#include "server/session/task.h"

typedef struct {
    const char *game, *date;
    bool results;
} DailyRequest;

typedef struct {
    Task task;
    int64_t player;
    int game;
    int32_t day, first_open_day;
    bool may_start, wants_latest;
    DailyAttempt last; // on or before that day
    Match *match;      // to start
} DailyTask;

static const Message bad_date = {REFUSAL("bad_request", "error.bad_date")};

static Match *create_from_present_data(const DailyTask *daily)
{
    char label[64];
    int length = snprintf(label, sizeof label, "daily %s %d", games[daily->game]->name, daily->day);
    GameScratch options;
    message_init(games[daily->game]->options, &options);
    MatchPlan plan = {.game = daily->game,
                      .mode = MODE_DAILY,
                      .data = &daily->task.job.content->games[daily->game],
                      .options = &options};
    crypto_auth_hmacsha256(plan.key.bytes, (const uint8_t *)label, (size_t)length,
                           store_secret(daily->task.store)->bytes);
    return match_create(&plan);
}

static void on_challenge_text(void *context, int64_t id, bool is_part, const char *text)
{
    (void)id;
    DailyTask *daily = context;
    if (!is_part) {
        daily->match =
            record_parse(text, daily->task.job.content->games, &(Record){0}, &(Refusal){0});
    } else if (daily->match && !record_parse_part(daily->match, text, &(Refusal){0})) {
        match_destroy(daily->match);
        daily->match = NULL;
    }
}

static StoreStatus add_challenge(const DailyTask *daily)
{
    Match *match = create_from_present_data(daily);
    Buffer record = {0}, part = {0};
    record_write_position(&record, match);
    record_write_part(&part, match);
    StoreStatus status =
        store_add_challenge(daily->task.store, daily->day, games[daily->game]->name,
                            buffer_string(&record), buffer_string(&part));
    buffer_fini(&record);
    buffer_fini(&part);
    match_destroy(match);
    return status;
}

// The day's first attempt fixes its match in the store, so that editing the data files does not
// change it. Only new rules do, under which it cannot be read.
static StoreStatus read_challenge(DailyTask *daily)
{
    const char *game = games[daily->game]->name;
    StoreStatus status =
        store_read_challenge(daily->task.store, daily->day, game, on_challenge_text, daily);
    if (status == STORE_NOT_FOUND && (status = add_challenge(daily)) == STORE_OK)
        status =
            store_read_challenge(daily->task.store, daily->day, game, on_challenge_text, daily);
    if (!daily->match)
        daily->match = create_from_present_data(daily);
    return status;
}

static void read_day(Task *task)
{
    DailyTask *daily = (DailyTask *)task;
    const char *game = games[daily->game]->name;
    task->status = store_read_attempt(task->store, daily->player, game, daily->day, &daily->last);
    if (task->status == STORE_FAILED)
        return;
    if (daily->wants_latest && daily->last.day)
        daily->day = (int32_t)daily->last.day;
    task->status = daily->may_start && daily->last.day != daily->day
                       ? read_challenge(daily)
                       : store_read_daily(task->store, daily->day, game,
                                          daily->day < daily->first_open_day, &task->rows);
}

static void start_attempt(DailyTask *daily, Session *session)
{
    Player *player = session->player;
    Match *match = daily->match;
    daily->match = NULL;
    players_name_match(player->players, match);
    match->day = daily->day;
    match->sealed = true;
    int64_t streak = daily->last.day == daily->day - 1 ? daily->last.streak + 1 : 1;
    Daily *counted = &counters_standing(&player->counters, daily->game)->daily;
    *counted = (Daily){counted->played + 1, streak, MAX(counted->best_streak, streak), daily->day};
    *BUFFER_PUSH(&player->registration->pending.daily, DailyAttempt) =
        (DailyAttempt){daily->day, games[daily->game]->name, streak};
    play_report(session, match, 0);
}

static void on_day_read(Task *task)
{
    DailyTask *daily = (DailyTask *)task;
    Refusal refusal;
    if (!daily->match) {
        DailyAttempt none = {daily->day, games[daily->game]->name};
        daily_results_send(task->session, daily->last.day == daily->day ? &daily->last : &none,
                           &task->rows);
    } else if (play_may_start(task->session, daily->game, &refusal)) {
        start_attempt(daily, task->session);
    } else {
        session_refuse(task->session, &refusal);
    }
}

static void daily_task_fini(Task *task)
{
    if (((DailyTask *)task)->match)
        match_destroy(((DailyTask *)task)->match);
}

// 0 unless it is a date up to today.
static int32_t parse_day(const char *date, int32_t today)
{
    if (strcasecmp(date, "yesterday") == 0)
        return today - 1;
    struct tm parts = {0};
    const char *end = strptime(date, "%Y-%m-%d", &parts);
    int day_of_month = parts.tm_mday;
    int64_t day = end && !*end ? timegm(&parts) / SECONDS_A_DAY : 0;
    return day > 0 && day <= today && parts.tm_mday == day_of_month ? (int32_t)day : 0;
}

static void run_daily(Session *session, const void *object)
{
    const DailyRequest *request = object;
    int game = command_find_game(session, request->game);
    if (game < 0)
        return;
    int32_t today = runtime_today(session->runtime);
    int32_t day = request->date ? parse_day(request->date, today) : today;
    if (!day) {
        session_refuse(session, &(Refusal){.kind = &bad_date, .field = "date"});
        return;
    }
    LIST_EACH (&session->player->matches, Match, link, match) {
        // Yesterday's comes first, since it is about to close.
        bool is_meant = match->day == day || (match->day == day - 1 && !request->date);
        if (match->game == game && is_meant && !request->results) {
            play_return_to(session, match);
            return;
        }
    }
    DailyTask *daily = task_create(session, sizeof *daily, daily_task_fini);
    daily->player = session->player->id;
    daily->game = game;
    daily->day = day;
    daily->first_open_day = runtime_first_open_day(session->runtime);
    daily->may_start = !request->date && !request->results;
    daily->wants_latest = !request->date && request->results;
    task_read(&daily->task, read_day, on_day_read);
}

const Command command_daily = {
    .request = REQUEST("daily", DailyRequest, FIELD(DailyRequest, game, AS_STRING),
                       FIELD(DailyRequest, date, AS_STRING, .optional = true),
                       FIELD(DailyRequest, results, AS_BOOL, .optional = true)),
    .topic = TOPIC_RECORDS,
    .needs_account = true,
    .run = run_daily,
    .sends = MESSAGES(&play_moved, &daily_results_reply, &daily_results_share, &bad_date),
};
