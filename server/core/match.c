#include "server/core/match.h"

#include <assert.h>
#include <stdlib.h>

enum { NUMBER_BITS = 40, LAST_EPOCH = (1 << 23) - 1, USUAL_EVENT_BYTES = 256 };

static Play play_of(Match *match, Refusal *refusal)
{
    return (Play){
        .state = match->state, .key = &match->key, .events = &match->events, .refusal = refusal};
}

Match *match_create(const MatchPlan *plan)
{
    const Game *game = games[plan->game];
    Match *match = memory_zeroed(sizeof *match + game->state->size);
    match->id = plan->id;
    match->game = plan->game;
    match->key = plan->key;
    match->practice = plan->practice;
    buffer_reserve(&match->events, USUAL_EVENT_BYTES);
    Started *started = events_add(&match->events, &event_started);
    SET_STRING(started->game, game->name);
    started->practice = plan->practice;
    Play play = play_of(match, NULL);
    game->start(&play, plan->options, plan->data);
    return match;
}

void match_destroy(Match *match)
{
    buffer_fini(&match->events);
    free(match);
}

static void finish(Match *match, Status status, const char *reason)
{
    match->status = status;
    Over *over = events_add(&match->events, &event_over);
    over->outcome = status;
    SET_STRING(over->reason, reason);
}

static void abandon(Match *match, const char *reason)
{
    Play play = play_of(match, NULL);
    if (games[match->game]->abandon)
        games[match->game]->abandon(&play);
    finish(match, STATUS_LOST, reason);
}

bool match_move(Match *match, const char *move, Refusal *refusal)
{
    assert(match->status == STATUS_PLAYING);
    Play play = play_of(match, refusal);
    if (!games[match->game]->move(&play, move))
        return false;
    match->turn++;
    if (play.status != STATUS_PLAYING)
        finish(match, play.status, play.reason);
    else if (match->turn >= GAME_MOST_MOVES)
        abandon(match, "move_limit");
    return true;
}

void match_resign(Match *match)
{
    assert(match->status == STATUS_PLAYING);
    abandon(match, "resigned");
}

Value match_view(const Match *match, GameScratch *scratch)
{
    const Game *game = games[match->game];
    assert(game->view->size <= sizeof *scratch);
    ViewHead *head = memset(scratch, 0, game->view->size);
    memcpy(head->match, match_name(match->id).text, sizeof head->match);
    head->game = game->name;
    head->turn = match->turn;
    head->status = match->status;
    head->your_turn = match->status == STATUS_PLAYING;
    game->show(match->state, scratch);
    return (Value){game->view, scratch};
}

int64_t match_id_before_first(int64_t epoch)
{
    return epoch << NUMBER_BITS;
}

MatchName match_name(int64_t id)
{
    char room[2 * sizeof(MatchName)] = "";
    Buffer text = {.data = room, .capacity = sizeof room};
    buffer_append_int(&text, id >> NUMBER_BITS);
    buffer_append_char(&text, '-');
    buffer_append_int(&text, id & ((INT64_C(1) << NUMBER_BITS) - 1));
    MatchName name;
    memcpy(name.text, room, sizeof name.text);
    return name;
}

// Reads digits up to `end`; 0 if there are none, or others, or the number passes `most`.
static int64_t read_number(const char **text, char end, int64_t most)
{
    int64_t number = 0;
    for (; **text >= '0' && **text <= '9' && number <= most; (*text)++)
        number = number * 10 + (**text - '0');
    return number <= most && *(*text)++ == end ? number : 0;
}

int64_t match_id_of(const char *name)
{
    int64_t epoch = read_number(&name, '-', LAST_EPOCH);
    int64_t number = epoch ? read_number(&name, '\0', (INT64_C(1) << NUMBER_BITS) - 1) : 0;
    return number ? epoch << NUMBER_BITS | number : 0;
}
