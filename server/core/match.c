#include "server/core/match.h"

#include <assert.h>
#include <stdlib.h>

enum { NUMBER_BITS = 40, LAST_EPOCH = (1 << 20) - 1, FIRST_EVENT_BYTES = 128 };

Play match_play(Match *match, int seat, Refusal *refusal)
{
    return (Play){.game = games[match->game],
                  .state = match->state,
                  .key = &match->key,
                  .seat = seat,
                  .seats = match->seats,
                  .focus = NO_SEAT,
                  .outcomes = match->outcomes,
                  .events = &match->events,
                  .refusal = refusal};
}

static size_t state_room(const Match *match)
{
    const Game *game = games[match->game];
    const SharedMode *shared = game_shared_mode(game, match->mode);
    return roundup(shared ? shared->state_size(game) : game->state->size, sizeof(int64_t));
}

static size_t seats_room(const Match *match)
{
    return game_shared_mode(games[match->game], match->mode) ? GAME_MOST_SEATS * sizeof(MatchSeat)
                                                             : 0;
}

static size_t size_of(const Match *match)
{
    const Game *game = games[match->game];
    return sizeof(Match) + state_room(match) + seats_room(match) + game->options->size;
}

void *match_options(const Match *match)
{
    return (char *)match->state + state_room(match) + seats_room(match);
}

MatchSeat *match_seat(const Match *match, int seat)
{
    return (MatchSeat *)(void *)((char *)match->state + state_room(match)) + seat;
}

void match_set_players(Match *match, Span names)
{
    match->seats = (int8_t)names.count;
    for (size_t seat = 0; seat < names.count; seat++)
        SET_STRING(match_seat(match, (int)seat)->name, ((const char *const *)names.items)[seat]);
}

void match_players(const Match *match, const char *names[GAME_MOST_SEATS])
{
    for (int seat = 0; seat < match->seats; seat++)
        names[seat] = match_seat(match, seat)->name;
}

Match *match_create_blank(int game, Mode mode)
{
    size_t size = size_of(&(Match){.game = game, .mode = mode});
    Match *match = memory_zeroed(size);
    match->size = (uint32_t)size;
    match->game = game;
    match->mode = mode;
    return match;
}

Match *match_create(const MatchPlan *plan)
{
    const Game *game = games[plan->game];
    Match *match = match_create_blank(plan->game, plan->mode);
    match_set_players(match, plan->players);
    match->id = plan->id;
    match->key = plan->key;
    match->sealed = plan->sealed;
    match->rules_version = game->rules_version;
    memcpy(match->fingerprint, plan->data->fingerprint, sizeof match->fingerprint);
    memcpy(match_options(match), plan->options, game->options->size);
    buffer_reserve(&match->events, FIRST_EVENT_BYTES);
    Started *started = events_add(&match->events, &event_started);
    SET_STRING(started->game, game->name);
    started->mode = plan->mode;
    started->key_hash = random_key_hash(&plan->key);
    Play play = match_play(match, 0, NULL);
    (match->seats ? game_shared_mode(game, match->mode)->start : game->start)(&play, plan->options,
                                                                              plan->data->tables);
    return match;
}

static Buffer copy_tail(const Buffer *buffer, size_t from)
{
    Buffer copy = {0};
    if (buffer->length > from)
        buffer_append(&copy, buffer->data + from, buffer->length - from);
    return copy;
}

// The events and moves of a match that has ended never change, unless it is still to be unsealed.
static atomic_int *share_log(const Match *match)
{
    if (match->status == STATUS_PLAYING || match->sealed)
        return NULL;
    if (!match->log_users) {
        ((Match *)match)->log_users = memory_resize(NULL, sizeof(atomic_int));
        atomic_init(match->log_users, 1);
    }
    ++*match->log_users;
    return match->log_users;
}

Match *match_copy(const Match *match, size_t events_from, size_t moves_from)
{
    Match *copy = memory_copy(match, match->size);
    copy->link = (Link){0};
    copy->counted = 0;
    copy->log_users = events_from || moves_from ? NULL : share_log(match);
    if (!copy->log_users) {
        copy->events = copy_tail(&match->events, events_from);
        copy->moves = copy_tail(&match->moves, moves_from);
    }
    return copy;
}

void match_destroy(Match *match)
{
    if (!match->log_users || --*match->log_users == 0) {
        buffer_fini(&match->events);
        buffer_fini(&match->moves);
        free(match->log_users);
    }
    free(match);
}

void match_finish(Match *match, Status status, const char *reason)
{
    match->status = status;
    Over *over = events_add(&match->events, &event_over);
    over->outcome = status;
    SET_STRING(over->reason, reason);
    if (!match->sealed)
        over->key = match->key;
}

void match_unseal(Match *match)
{
    if (match->sealed && match->status != STATUS_PLAYING) {
        Event *last = (void *)(match->events.data + match->events.length - event_size(&event_over));
        ((Over *)last->object)->key = match->key;
    }
    match->sealed = false;
}

static void abandon(Match *match, const char *reason)
{
    Play play = match_play(match, 0, NULL);
    if (games[match->game]->abandon)
        games[match->game]->abandon(&play);
    match_finish(match, STATUS_LOST, reason);
}

bool match_move(Match *match, const char *move, Refusal *refusal)
{
    assert(match->status == STATUS_PLAYING);
    Play play = match_play(match, 0, refusal);
    if (!games[match->game]->move(&play, move))
        return false;
    buffer_append(&match->moves, move, strlen(move) + 1);
    match->turn++;
    if (play.status != STATUS_PLAYING)
        match_finish(match, play.status, play.reason);
    else if (match->turn >= GAME_MOST_MOVES)
        abandon(match, "move_limit");
    return true;
}

void match_resign(Match *match)
{
    assert(match->status == STATUS_PLAYING);
    abandon(match, "resigned");
}

static void put_name(char *text, int64_t id);

ViewHead *match_view_head(const Match *match, GameScratch *scratch)
{
    const Game *game = games[match->game];
    assert(game->view->size <= sizeof *scratch);
    ViewHead *head = memset(scratch, 0, game->view->size);
    put_name(head->match, match->id);
    head->game = game->name;
    head->turn = match->turn;
    head->status = match->status;
    head->your_turn = match->status == STATUS_PLAYING;
    head->mode = match->mode;
    head->revealed = match->status != STATUS_PLAYING && !match->sealed;
    return head;
}

Value match_view(const Match *match, GameScratch *scratch)
{
    const Game *game = games[match->game];
    match_view_head(match, scratch);
    game->show(match->state, scratch);
    return (Value){game->view, scratch};
}

int64_t match_id_before_first(int64_t epoch)
{
    return epoch << NUMBER_BITS;
}

static void put_name(char *text, int64_t id)
{
    text = buffer_put_int(text, id >> NUMBER_BITS & LAST_EPOCH);
    *text++ = '-';
    *buffer_put_int(text, id & ((INT64_C(1) << NUMBER_BITS) - 1)) = '\0';
}

MatchName match_name(int64_t id)
{
    MatchName name = {""};
    put_name(name.text, id);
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
