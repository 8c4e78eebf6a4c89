// A batch of matches with hidden keys, for scoring a bot.
#include <math.h>

#include "server/commands/play/play.h"
#include "server/match/match_view.h"
#include "server/players/results.h"
#include "server/session/task.h"

typedef struct {
    const char *game;
    bool report;
} ArenaRequest;

enum { UNKNOWN = -1 };

typedef struct {
    const char *name;
    int64_t matches, wins;
    // In thousandths, or UNKNOWN. The first three are percentages.
    int64_t win_rate, win_rate_low, win_rate_high, mean, margin;
    bool of_wins; // the mean is of the wins' measure, rather than the win rate again
} Estimate;

typedef struct {
    const char *game, *unit;
    int64_t batch, size, optimum;
    bool complete;
    Estimate you, house[STRENGTHS];
    int32_t house_count;
} ArenaReport;

typedef struct {
    Task task;
    int game, played;
    uint16_t reloads; // the count, when it began
    ArenaSample house[STRENGTHS];
} ArenaTask;

#define FIGURE(member) FIELD(Estimate, member, AS_THOUSANDTHS, .optional = true, .initial = UNKNOWN)

static const Message estimate_part = {PART(
    Estimate, FIELD(Estimate, name, AS_STRING), FIELD(Estimate, matches, AS_INT),
    FIELD(Estimate, wins, AS_INT), FIGURE(win_rate), FIGURE(win_rate_low), FIGURE(win_rate_high),
    FIGURE(mean), FIGURE(margin), FIELD(Estimate, of_wins, AS_BOOL, .screen_only = true))};

static const Message report_reply = {
    MESSAGE("arena", "reply.arena", ArenaReport, FIELD(ArenaReport, game, AS_STRING),
            FIELD(ArenaReport, unit, AS_STRING), FIELD(ArenaReport, batch, AS_INT),
            FIELD(ArenaReport, size, AS_INT), FIELD(ArenaReport, complete, AS_BOOL),
            FIELD(ArenaReport, you, AS_OBJECT(estimate_part)),
            FIELD(ArenaReport, house, AS_ARRAY(estimate_part, ArenaReport, house_count)),
            FIELD(ArenaReport, optimum, AS_THOUSANDTHS, .optional = true))};

void arena_play_out(Match *match, const DataTable *data, Strength strength)
{
    Key key = random_key_hash(&match->key);
    Random random = random_stream(&key, 0, 0);
    while (match->status == STATUS_PLAYING) {
        GameScratch view;
        char move[ADVICE_SIZE] = "";
        games[match->game]->advise(
            &(Advice){match_view(match, 0, &view).object, data, strength, &random}, move);
        if (!match_move(match, 0, move, &(Refusal){0}))
            match_resign(match, 0, "resigned");
    }
}

// With a count of 0 if they have not been measured on the present data.
static ArenaSample *house_scores(const Sessions *sessions, int game)
{
    HouseScores *scores = sessions->services.house_scores;
    if (scores->reloads != sessions->runtime->reloads)
        *scores = (HouseScores){.reloads = sessions->runtime->reloads};
    return scores->of_game[game];
}

static Estimate estimate(const Game *game, const char *name, ArenaSample sample)
{
    Estimate shown = {name,    sample.matches, sample.wins, UNKNOWN,
                      UNKNOWN, UNKNOWN,        UNKNOWN,     UNKNOWN};
    if (!sample.matches)
        return shown;
    Interval rate =
        wilson_interval((double)sample.wins / (double)sample.matches, sample.matches, 1.96);
    shown.win_rate = llround(100000 * rate.value);
    shown.win_rate_low = llround(100000 * rate.low);
    shown.win_rate_high = llround(100000 * rate.high);
    if (game->more_is_better) {
        shown.mean = shown.win_rate;
        shown.margin = MAX(shown.mean - shown.win_rate_low, shown.win_rate_high - shown.mean);
    } else if (sample.wins) {
        Interval mean = arena_sample_mean(&sample);
        shown.of_wins = true;
        shown.mean = llround(1000 * mean.value);
        shown.margin = mean.has_interval ? llround(1000 * (mean.high - mean.value)) : UNKNOWN;
    }
    return shown;
}

static void reply_with_report(Session *session, int game)
{
    Arena *arena = &counters_standing(&session->player->counters, game)->arena;
    ArenaSample own = arena->finished;
    own.matches = arena->started; // what is still open counts as lost
    ArenaReport report = {
        .game = games[game]->name,
        .unit = games[game]->arena.unit,
        .batch = MAX((arena->played + ARENA_BATCH - 1) / ARENA_BATCH, 1),
        .size = ARENA_BATCH,
        .optimum = games[game]->arena.optimum,
        .complete = arena->finished.matches == ARENA_BATCH,
        .you = estimate(games[game], player_name(session->player), own),
    };
    for (; games[game]->advise && report.house_count < STRENGTHS; report.house_count++)
        report.house[report.house_count] =
            estimate(games[game], strength_names[report.house_count],
                     house_scores(session->sessions, game)[report.house_count]);
    arena->reported = report.complete;
    saver_touch(session->player);
    session_reply_saved(session, session->player, &report_reply, &report);
}

// On fixed keys, with this server's data.
static void measure_house(Task *task)
{
    ArenaTask *arena_task = (ArenaTask *)task;
    const GameData *data = &task->job.content->games[arena_task->game];
    GameScratch options;
    message_init(games[arena_task->game]->options, &options);
    while (arena_task->played < STRENGTHS * ARENA_BATCH && job_has_time(&task->job)) {
        int i = arena_task->played++, run = i / STRENGTHS;
        Match *match = match_create(&(MatchPlan){.game = arena_task->game,
                                                 .data = data,
                                                 .options = &options,
                                                 .key = {{(uint8_t)run, (uint8_t)(run >> 8)}}});
        arena_play_out(match, data->tables, i % STRENGTHS);
        arena_sample_add(&arena_task->house[i % STRENGTHS], match->status == STATUS_WON,
                         match_measure(match, 0));
        match_destroy(match);
    }
}

static void on_house_measured(Task *task)
{
    ArenaTask *arena_task = (ArenaTask *)task;
    ArenaSample *known = house_scores(task->sessions, arena_task->game);
    if (arena_task->reloads != task->runtime->reloads) {
        arena_task->reloads = task->runtime->reloads;
        arena_task->played = 0;
        memset(arena_task->house, 0, sizeof arena_task->house);
    }
    if (arena_task->played == STRENGTHS * ARENA_BATCH)
        memcpy(known, arena_task->house, sizeof arena_task->house);
    if (known->matches) // perhaps by another's request
        reply_with_report(task->session, arena_task->game);
    else
        task_run(task, LANE_THINK, measure_house, on_house_measured);
}

static void send_report(Session *session, int game)
{
    if (house_scores(session->sessions, game)->matches || !games[game]->advise) {
        reply_with_report(session, game);
        return;
    }
    ArenaTask *arena_task = task_create(session, sizeof *arena_task, NULL);
    arena_task->game = game;
    arena_task->reloads = session->runtime->reloads;
    task_run(&arena_task->task, LANE_THINK, measure_house, on_house_measured);
}

static void run_arena(Session *session, const void *object)
{
    const ArenaRequest *request = object;
    int game = command_find_game(session, request->game);
    if (game < 0)
        return;
    Arena *arena = &counters_standing(&session->player->counters, game)->arena;
    if (!request->report && (arena->reported || arena->started < ARENA_BATCH)) {
        Match *match = play_start(session,
                                  &(MatchPlan){.game = game,
                                               .mode = MODE_ARENA,
                                               .key = random_fresh_key(&session->runtime->keys)},
                                  (Arguments){0});
        if (!match)
            return;
        if (arena->reported)
            *arena = (Arena){.played = arena->played, .ranked = arena->ranked};
        arena->started++;
        arena->played++;
        play_report(session, match, 0);
        return;
    }
    LIST_EACH (&session->player->matches, Match, link, match) {
        if (!request->report && match->game == game && match->mode == MODE_ARENA) {
            play_return_to(session, match);
            return;
        }
    }
    if (!request->report) // a match that was set aside can never end, and stays a loss
        results_complete_arena_batch(arena);
    send_report(session, game);
}

const Command command_arena = {
    .request = REQUEST("arena", ArenaRequest, FIELD(ArenaRequest, game, AS_STRING),
                       FIELD(ArenaRequest, report, AS_BOOL, .optional = true)),
    .topic = TOPIC_RECORDS,
    .needs_account = true,
    .run = run_arena,
    .sends = MESSAGES(&play_moved, &report_reply),
};
