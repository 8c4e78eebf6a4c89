#include "server/core/arena.h"

#include <math.h>

#include "server/core/play.h"
#include "server/core/player.h"
#include "server/core/task.h"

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
} Card;

typedef struct {
    Task task;
    int game, played;
    uint16_t reloads; // the arcade's, when it began
    Sample house[STRENGTHS];
} Scoring;

static const Message estimate_part = {
    PART(Estimate, FIELD(Estimate, name, AS_STRING), FIELD(Estimate, matches, AS_INT),
         FIELD(Estimate, mean, AS_THOUSANDTHS), FIELD(Estimate, margin, AS_THOUSANDTHS))};

static const Message card_reply = {
    MESSAGE("arena", "reply.arena", Card, FIELD(Card, game, AS_STRING),
            FIELD(Card, unit, AS_STRING), FIELD(Card, batch, AS_INT), FIELD(Card, size, AS_INT),
            FIELD(Card, complete, AS_BOOL), FIELD(Card, you, AS_OBJECT(estimate_part)),
            FIELD(Card, house, AS_ARRAY(estimate_part, Card, house_count)),
            FIELD(Card, optimum, AS_THOUSANDTHS, .optional = true))};

static void add(Sample *sample, int64_t value, int64_t times)
{
    sample->count += times;
    sample->sum += value * times;
    sample->squares += value * value * times;
}

static int64_t value_of(const Match *match)
{
    const Game *game = games[match->game];
    if (match->status != STATUS_WON)
        return game->arena.loss;
    return game->more_is_better ? 100 : MIN(game->measure(match->state), game->arena.loss);
}

void arena_count_result(Player *player, const Match *match)
{
    Arena *arena = &counters_standing(&player->counters, match->game)->arena;
    add(&arena->finished, value_of(match), 1);
    arena->ever.points += games[match->game]->points(match->state, match->status);
}

void arena_play_out(Match *match, const DataTable *data, Strength strength)
{
    Key whim = random_key_hash(&match->key);
    Random random = random_stream(&whim, 0, 0);
    while (match->status == STATUS_PLAYING) {
        GameScratch view;
        char move[ADVICE_SIZE] = "";
        games[match->game]->advise(
            &(Advice){match_view(match, &view).object, data, strength, &random}, move);
        if (!match_move(match, move, &(Refusal){0}))
            match_resign(match);
    }
}

// The mean, and half of its 95% confidence interval.
static Estimate estimate(const char *name, Sample sample)
{
    double n = (double)sample.count, mean = n > 0 ? (double)sample.sum / n : 0;
    double variance = n > 1 ? MAX((double)sample.squares - n * mean * mean, 0) / (n - 1) : 0;
    return (Estimate){name, sample.count, llround(1000 * mean),
                      n > 1 ? llround(1000 * 1.96 * sqrt(variance / n)) : 0};
}

static void reply_with_card(Session *session, int game)
{
    Arena *arena = &counters_standing(&session->player->counters, game)->arena;
    Sample own = arena->finished;
    add(&own, games[game]->arena.loss,
        arena->started - own.count); // what is still open counts as lost
    Card card = {
        .game = games[game]->name,
        .unit = games[game]->arena.unit,
        .batch = (arena->ever.played + ARENA_BATCH - 1) / ARENA_BATCH,
        .size = ARENA_BATCH,
        .optimum = games[game]->arena.optimum,
        .complete = arena->finished.count == ARENA_BATCH,
        .you = estimate(player_name(session->player), own),
    };
    for (; games[game]->advise && card.house_count < STRENGTHS; card.house_count++)
        card.house[card.house_count] =
            estimate(strength_names[card.house_count],
                     session->arcade->house_samples[game][card.house_count]);
    arena->reported = card.complete;
    saver_touch(session->player);
    session_reply_saved(session, session->player, &card_reply, &card);
}

// On fixed keys, with this server's data.
static void measure_house(Task *task)
{
    Scoring *scoring = (Scoring *)task;
    const GameData *data = &task->job.content->games[scoring->game];
    GameScratch options;
    message_init(games[scoring->game]->options, &options);
    while (scoring->played < STRENGTHS * ARENA_BATCH && job_has_time(&task->job)) {
        int i = scoring->played++, run = i / STRENGTHS;
        Match *match = match_create(&(MatchPlan){.game = scoring->game,
                                                 .data = data,
                                                 .options = &options,
                                                 .key = {{(uint8_t)run, (uint8_t)(run >> 8)}}});
        arena_play_out(match, data->tables, i % STRENGTHS);
        add(&scoring->house[i % STRENGTHS], value_of(match), 1);
        match_destroy(match);
    }
}

static void on_house_measured(Task *task)
{
    Scoring *scoring = (Scoring *)task;
    Sample *known = task->arcade->house_samples[scoring->game];
    if (scoring->reloads != task->arcade->reloads) {
        scoring->reloads = task->arcade->reloads;
        scoring->played = 0;
        memset(scoring->house, 0, sizeof scoring->house);
    }
    if (scoring->played == STRENGTHS * ARENA_BATCH)
        memcpy(known, scoring->house, sizeof scoring->house);
    if (known->count) // perhaps by another's request
        reply_with_card(task->session, scoring->game);
    else
        task_run(task, LANE_THINK, measure_house, on_house_measured);
}

static void report(Session *session, int game)
{
    if (session->arcade->house_samples[game]->count || !games[game]->advise) {
        reply_with_card(session, game);
        return;
    }
    Scoring *scoring = task_create(session, sizeof *scoring, NULL);
    scoring->game = game;
    scoring->reloads = session->arcade->reloads;
    task_run(&scoring->task, LANE_THINK, measure_house, on_house_measured);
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
                                               .key = random_fresh_key(&session->arcade->keys)},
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
        add(&arena->finished, games[game]->arena.loss, arena->started - arena->finished.count);
    report(session, game);
}

const Command command_arena = {
    .request = REQUEST("arena", ArenaRequest, FIELD(ArenaRequest, game, AS_STRING),
                       FIELD(ArenaRequest, report, AS_BOOL, .optional = true)),
    .topic = TOPIC_RECORDS,
    .needs_account = true,
    .run = run_arena,
    .sends = MESSAGES(&play_moved, &card_reply),
};
