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

// In thousandths.
typedef struct {
    const char *name;
    int64_t matches, mean, margin;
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
    Sample house[STRENGTHS];
} ArenaTask;

static const Message estimate_part = {
    PART(Estimate, FIELD(Estimate, name, AS_STRING), FIELD(Estimate, matches, AS_INT),
         FIELD(Estimate, mean, AS_THOUSANDTHS), FIELD(Estimate, margin, AS_THOUSANDTHS))};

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
static Sample *house_scores(const Sessions *sessions, int game)
{
    HouseScores *scores = sessions->services.house_scores;
    if (scores->reloads != sessions->runtime->reloads)
        *scores = (HouseScores){.reloads = sessions->runtime->reloads};
    return scores->of_game[game];
}

// The mean, and half of its 95% confidence interval.
static Estimate estimate(const char *name, Sample sample)
{
    double n = (double)sample.count, mean = n > 0 ? (double)sample.sum / n : 0;
    double variance = n > 1 ? MAX((double)sample.squares - n * mean * mean, 0) / (n - 1) : 0;
    return (Estimate){name, sample.count, llround(1000 * mean),
                      n > 1 ? llround(1000 * 1.96 * sqrt(variance / n)) : 0};
}

static void reply_with_report(Session *session, int game)
{
    Arena *arena = &counters_standing(&session->player->counters, game)->arena;
    Sample own = arena->finished;
    sample_add(&own, games[game]->arena.loss,
               arena->started - own.count); // what is still open counts as lost
    ArenaReport report = {
        .game = games[game]->name,
        .unit = games[game]->arena.unit,
        .batch = (arena->ever.played + ARENA_BATCH - 1) / ARENA_BATCH,
        .size = ARENA_BATCH,
        .optimum = games[game]->arena.optimum,
        .complete = arena->finished.count == ARENA_BATCH,
        .you = estimate(player_name(session->player), own),
    };
    for (; games[game]->advise && report.house_count < STRENGTHS; report.house_count++)
        report.house[report.house_count] =
            estimate(strength_names[report.house_count],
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
        sample_add(&arena_task->house[i % STRENGTHS], results_arena_value(match), 1);
        match_destroy(match);
    }
}

static void on_house_measured(Task *task)
{
    ArenaTask *arena_task = (ArenaTask *)task;
    Sample *known = house_scores(task->sessions, arena_task->game);
    if (arena_task->reloads != task->runtime->reloads) {
        arena_task->reloads = task->runtime->reloads;
        arena_task->played = 0;
        memset(arena_task->house, 0, sizeof arena_task->house);
    }
    if (arena_task->played == STRENGTHS * ARENA_BATCH)
        memcpy(known, arena_task->house, sizeof arena_task->house);
    if (known->count) // perhaps by another's request
        reply_with_report(task->session, arena_task->game);
    else
        task_run(task, LANE_THINK, measure_house, on_house_measured);
}

static void send_report(Session *session, int game)
{
    if (house_scores(session->sessions, game)->count || !games[game]->advise) {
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
            *arena = (Arena){.ever = arena->ever};
        arena->started++;
        arena->ever.played++;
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
        sample_add(&arena->finished, games[game]->arena.loss,
                   arena->started - arena->finished.count);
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
