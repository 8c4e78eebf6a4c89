// `hint` in a match and `review` after one. The thinking is done off the loop, on a copy.
#include "server/commands/play/play.h"
#include "server/commands/records/match_fetch.h"
#include "server/match/match_view.h"
#include "server/players/player_matches.h"

enum { MOST_REVIEWED_MOVES = 300, BYTES_A_TURN = 400 };

typedef struct {
    const char *match;
} CoachRequest;

typedef struct {
    int32_t number;
    const char *move;
    Value note;
    int64_t storage[GAME_LARGEST_NOTE / sizeof(int64_t)];
} Turn;

typedef struct {
    MatchFetch fetch;
    Match *again;          // of a review: the match so far
    const char *next_move; // NULL after the last
    MatchName name;
    const char *game;
    Buffer turns; // Turn
    Span reviewed;
    Value note;
    int32_t omitted;
} CoachTask;

#define NAME_FIELDS \
    FIELD_NAMED("match", CoachTask, name.text, AS_CHARS), FIELD(CoachTask, game, AS_STRING)

static const Message turn_part = {PART(Turn, FIELD(Turn, number, AS_INT),
                                       FIELD(Turn, move, AS_STRING), FIELD(Turn, note, AS_VALUE))};
static const Message hint_reply = {
    MESSAGE("hint", "reply.hint", CoachTask, NAME_FIELDS, FIELD(CoachTask, note, AS_VALUE))};
static const Message review_reply = {
    MESSAGE("review", "reply.review", CoachTask, NAME_FIELDS,
            FIELD_NAMED("turns", CoachTask, reviewed, AS_LIST(turn_part)),
            FIELD(CoachTask, omitted, AS_INT, .optional = true))};
static const Message no_coach = {REFUSAL("not_allowed", "error.no_coach")};
static const Message uncoached = {REFUSAL("not_allowed", "error.uncoached")};
static const Message no_hint = {REFUSAL("not_allowed", "error.no_hint")};
static const Message confirm_hint = {REFUSAL("not_allowed", "error.confirm_hint")};
static const Message other_rules = {REFUSAL("unreadable", "error.other_rules")};
static const Message no_review = {REFUSAL("no_match", "error.no_review")};

static void coach_task_fini(Task *task)
{
    CoachTask *coach = (CoachTask *)task;
    if (coach->again)
        match_destroy(coach->again);
    buffer_fini(&coach->turns);
    match_fetch_fini(task);
}

// Teaches the position that `match` is in, and then plays `played` there, if it is given.
static void teach(CoachTask *coach, Match *match, const char *played)
{
    Match *before = match_copy(match, match->events.length, match->moves.length);
    size_t offset = match->events.length;
    if (played && !match_move(match, 0, played, &(Refusal){0}))
        played = NULL;
    GameScratch view;
    Lesson lesson = {
        .advice = {match_view(before, 0, &view).object,
                   coach->fetch.reply.task.job.content->games[match->game].tables, STRENGTH_HARD},
        .state = before->state,
        .before = {match->events.data, offset},
        .played = played,
        .outcome = events_since(&match->events, offset),
    };
    Turn *turn = BUFFER_PUSH(&coach->turns, Turn);
    if (turn > BUFFER_ITEMS(&coach->turns, Turn))
        *turn = turn[-1];
    turn->number++;
    turn->move = played;
    games[match->game]->coach(&lesson, turn->storage);
    match_destroy(before);
}

static void link_notes(CoachTask *coach)
{
    BUFFER_EACH (&coach->turns, Turn, turn)
        coach->note = turn->note = (Value){games[coach->fetch.match->game]->note, turn->storage};
    coach->reviewed = BUFFER_SPAN(&coach->turns, Turn);
    coach->game = games[coach->fetch.match->game]->name;
    coach->name = match_name(coach->fetch.match->id);
}

static void think_of_hint(Task *task)
{
    teach((CoachTask *)task, ((CoachTask *)task)->fetch.match, NULL);
}

// Held like a result, so that a crash cannot wipe the mark and keep the help.
static void on_hint(Task *task)
{
    link_notes((CoachTask *)task);
    session_reply_saved(task->session, task->session->player, &hint_reply, task);
}

static void begin_hint(Task *task)
{
    if (!task_claim_memory(task, match_memory(((CoachTask *)task)->fetch.match), 0))
        return;
    Match *match = task->session->player->current;
    match->unsaved_mark |= !match->hinted;
    match->hinted = true;
    saver_touch(task->session->player);
    task_run(task, LANE_THINK, think_of_hint, on_hint);
}

static void run_hint(Session *session, const void *request)
{
    Match *match = play_find_live(session, ((const CoachRequest *)request)->match);
    if (!match)
        return;
    if (match->mode > MODE_PRACTICE || !games[match->game]->coach) {
        session_refuse_as(session, games[match->game]->coach ? &no_hint : &uncoached, "");
        return;
    }
    // It costs the match its win, so a person says it twice.
    if (session->codec->kind->interactive && match->mode == MODE_SOLO && !match->hinted &&
        match->hint_offered != match->turn + 1) {
        match->hint_offered = (uint16_t)(match->turn + 1);
        session_refuse_as(session, &confirm_hint, "");
        return;
    }
    match_fetch_copy(task_create(session, sizeof(CoachTask), coach_task_fini), match, begin_hint);
}

static void think_of_review(Task *task)
{
    CoachTask *coach = (CoachTask *)task;
    const Buffer *moves = &coach->fetch.match->moves;
    Match *again = coach->again;
    while (coach->next_move && job_has_time(&task->job)) {
        const char *move = coach->next_move, *next = move + strlen(move) + 1;
        coach->next_move = next < moves->data + moves->length ? next : NULL;
        if (again->turn < MOST_REVIEWED_MOVES && again->status == STATUS_PLAYING)
            teach(coach, again, move);
        else
            coach->omitted++;
    }
}

static void on_review(Task *task)
{
    CoachTask *coach = (CoachTask *)task;
    if (coach->next_move) {
        task_run(task, LANE_THINK, think_of_review, on_review);
        return;
    }
    link_notes(coach);
    large_reply_send(&coach->fetch.reply, (Value){&review_reply, coach},
                     coach->reviewed.count * BYTES_A_TURN);
}

static void begin_review(CoachTask *coach)
{
    Task *task = &coach->fetch.reply.task;
    const Match *played = coach->fetch.match;
    if (!task_claim_memory(task, match_memory(played), 0))
        return;
    coach->again = match_create(&(MatchPlan){.game = played->game,
                                             .data = &task->runtime->content->games[played->game],
                                             .options = match_options(played),
                                             .key = played->key});
    coach->next_move = played->moves.length ? played->moves.data : NULL;
    task_run(task, LANE_THINK, think_of_review, on_review);
}

static void on_found(Task *task)
{
    const Match *match = ((CoachTask *)task)->fetch.match;
    const Game *game = match ? games[match->game] : NULL;
    if (match &&
        (match->seats > 1 || match->day >= runtime_first_open_day(task->runtime) || !game->coach))
        session_refuse_as(task->session, game->coach ? &no_coach : &uncoached, "");
    else if (!match || match->status == STATUS_PLAYING)
        session_refuse_as(task->session, &no_review, "");
    else if (!record_fits(match, &task->runtime->content->games[match->game]))
        session_refuse_as(task->session, &other_rules, "");
    else
        begin_review((CoachTask *)task);
}

static void run_review(Session *session, const void *request)
{
    const char *name = ((const CoachRequest *)request)->match;
    const Match *match = player_recall_match(session->player, name);
    MatchFetch *fetch = task_create(session, sizeof(CoachTask), coach_task_fini);
    if (match)
        match_fetch_copy(fetch, match, on_found);
    else
        match_fetch_stored(fetch, name ? match_id_of(name) : 0, 0, on_found);
}

#define MATCH_FIELD FIELD(CoachRequest, match, AS_STRING, .optional = true)

const Command command_hint = {.request = REQUEST("hint", CoachRequest, MATCH_FIELD),
                              .topic = TOPIC_LOBBY,
                              .route = ROUTE_MATCH,
                              .run = run_hint,
                              .sends = MESSAGES(&hint_reply, &no_hint, &uncoached, &confirm_hint)};
const Command command_review = {.request = REQUEST("review", CoachRequest, MATCH_FIELD),
                                .topic = TOPIC_LOBBY,
                                .run = run_review,
                                .sends =
                                    MESSAGES(&review_reply, &no_review, &no_coach, &other_rules)};
