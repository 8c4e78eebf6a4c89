// `hint` in a match and `review` after one. The thinking is done off the loop, on a copy.
#include "server/core/match_fetch.h"
#include "server/core/play.h"
#include "server/core/player.h"
#include "server/core/record.h"
#include "server/core/task.h"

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
} Coaching;

#define NAME_FIELDS \
    FIELD_NAMED("match", Coaching, name.text, AS_CHARS), FIELD(Coaching, game, AS_STRING)

static const Message turn_part = {PART(Turn, FIELD(Turn, number, AS_INT),
                                       FIELD(Turn, move, AS_STRING), FIELD(Turn, note, AS_VALUE))};
static const Message hint_reply = {
    MESSAGE("hint", "reply.hint", Coaching, NAME_FIELDS, FIELD(Coaching, note, AS_VALUE))};
static const Message review_reply = {
    MESSAGE("review", "reply.review", Coaching, NAME_FIELDS,
            FIELD_NAMED("turns", Coaching, reviewed, AS_LIST(turn_part)),
            FIELD(Coaching, omitted, AS_INT, .optional = true))};
static const Message no_coach = {REFUSAL("not_allowed", "error.no_coach")};
static const Message uncoached = {REFUSAL("not_allowed", "error.uncoached")};
static const Message no_hint = {REFUSAL("not_allowed", "error.no_hint")};
static const Message other_rules = {REFUSAL("unreadable", "error.other_rules")};
static const Message no_review = {REFUSAL("no_match", "error.no_review")};

static void coaching_fini(Task *task)
{
    Coaching *coaching = (Coaching *)task;
    if (coaching->again)
        match_destroy(coaching->again);
    buffer_fini(&coaching->turns);
    match_fetch_fini(task);
}

// Teaches the position that `match` is in, and then plays `played` there, if it is given.
static void teach(Coaching *coaching, Match *match, const char *played)
{
    Match *before = match_copy(match, match->events.length, match->moves.length);
    size_t offset = match->events.length;
    if (played && !match_move(match, played, &(Refusal){0}))
        played = NULL;
    GameScratch view;
    Lesson lesson = {
        .advice = {match_view(before, &view).object,
                   coaching->fetch.reply.task.job.content->games[match->game].tables,
                   STRENGTH_HARD},
        .before = {match->events.data, offset},
        .played = played,
        .outcome = events_since(&match->events, offset),
    };
    Turn *turn = BUFFER_PUSH(&coaching->turns, Turn);
    if (turn > BUFFER_ITEMS(&coaching->turns, Turn))
        *turn = turn[-1];
    turn->number++;
    turn->move = played;
    games[match->game]->coach(&lesson, turn->storage);
    match_destroy(before);
}

static void link_notes(Coaching *coaching)
{
    BUFFER_EACH (&coaching->turns, Turn, turn)
        coaching->note = turn->note =
            (Value){games[coaching->fetch.match->game]->note, turn->storage};
    coaching->reviewed = BUFFER_SPAN(&coaching->turns, Turn);
    coaching->game = games[coaching->fetch.match->game]->name;
    coaching->name = match_name(coaching->fetch.match->id);
}

static void think_of_hint(Task *task)
{
    teach((Coaching *)task, ((Coaching *)task)->fetch.match, NULL);
}

// Held like a result, so that a crash cannot wipe the mark and keep the help.
static void on_hint(Task *task)
{
    link_notes((Coaching *)task);
    session_reply_saved(task->session, task->session->player, &hint_reply, task);
}

static void begin_hint(Task *task)
{
    if (!task_claim_memory(task, match_memory(((Coaching *)task)->fetch.match), 0))
        return;
    Match *match = task->session->match;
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
    match_fetch_copy(task_create(session, sizeof(Coaching), coaching_fini), match, begin_hint);
}

static void think_of_review(Task *task)
{
    Coaching *coaching = (Coaching *)task;
    const Buffer *moves = &coaching->fetch.match->moves;
    Match *again = coaching->again;
    while (coaching->next_move && job_has_time(&task->job)) {
        const char *move = coaching->next_move, *next = move + strlen(move) + 1;
        coaching->next_move = next < moves->data + moves->length ? next : NULL;
        if (again->turn < MOST_REVIEWED_MOVES && again->status == STATUS_PLAYING)
            teach(coaching, again, move);
        else
            coaching->omitted++;
    }
}

static void on_review(Task *task)
{
    Coaching *coaching = (Coaching *)task;
    if (coaching->next_move) {
        task_run(task, LANE_THINK, think_of_review, on_review);
        return;
    }
    link_notes(coaching);
    large_reply_send(&coaching->fetch.reply, (Value){&review_reply, coaching},
                     coaching->reviewed.count * BYTES_A_TURN);
}

static void begin_review(Coaching *coaching)
{
    Task *task = &coaching->fetch.reply.task;
    const Match *played = coaching->fetch.match;
    if (!task_claim_memory(task, match_memory(played), 0))
        return;
    coaching->again = match_create(&(MatchPlan){.game = played->game,
                                                .data = &task->arcade->content->games[played->game],
                                                .options = match_options(played),
                                                .key = played->key});
    coaching->next_move = played->moves.length ? played->moves.data : NULL;
    task_run(task, LANE_THINK, think_of_review, on_review);
}

static void on_found(Task *task)
{
    const Match *match = ((Coaching *)task)->fetch.match;
    const Game *game = match ? games[match->game] : NULL;
    if (match && (match->seats || match->day >= arcade_today(task->arcade) || !game->coach))
        session_refuse_as(task->session, game->coach ? &no_coach : &uncoached, "");
    else if (!match || match->status == STATUS_PLAYING)
        session_refuse_as(task->session, &no_review, "");
    else if (!record_fits(match, &task->arcade->content->games[match->game]))
        session_refuse_as(task->session, &other_rules, "");
    else
        begin_review((Coaching *)task);
}

static void run_review(Session *session, const void *request)
{
    const char *name = ((const CoachRequest *)request)->match;
    const Match *match = player_recall_match(session->player, name);
    MatchFetch *fetch = task_create(session, sizeof(Coaching), coaching_fini);
    if (match)
        match_fetch_copy(fetch, match, on_found);
    else
        match_fetch_stored(fetch, name ? match_id_of(name) : 0, 0, on_found);
}

#define MATCH_FIELD FIELD(CoachRequest, match, AS_STRING, .optional = true)

const Command command_hint = {.request = REQUEST("hint", CoachRequest, MATCH_FIELD),
                              .topic = TOPIC_PLAY,
                              .route = ROUTE_MATCH,
                              .run = run_hint,
                              .sends = MESSAGES(&hint_reply, &no_hint, &uncoached)};
const Command command_review = {.request = REQUEST("review", CoachRequest, MATCH_FIELD),
                                .topic = TOPIC_PLAY,
                                .run = run_review,
                                .sends =
                                    MESSAGES(&review_reply, &no_review, &no_coach, &other_rules)};
