#include "server/match/match.h"

#include <assert.h>
#include <stdlib.h>

#include "server/store/store.h"

enum { FIRST_EVENT_BYTES = 128, MOVES_OF_A_REAL_MATCH = 2 };

// With several seats, an entry of `moves` is a digit for the seat, one of these, and the text.
// The last is a resignation that happens at the same moment as the next entry's.
enum { MARK_MOVE = ' ', MARK_RESIGNED = '!', MARK_RESIGNED_WITH_NEXT = '&' };

typedef struct {
    int seat;
    char mark;
    const char *text; // the move, or the reason
} MoveEntry;

const Message refusal_not_your_turn = {REFUSAL("not_your_turn", "error.not_your_turn")};

Value match_state(const Match *match)
{
    return (Value){match->rules->state ? match->rules->state : games[match->game]->state,
                   match->state};
}

static size_t seat_state_offset(const Match *match, int seat)
{
    size_t each = match->rules->own_pace ? game_state_size(games[match->game]->state) : 0;
    return game_state_size(match_state(match).message) + (size_t)seat * each;
}

Value match_seat_state(const Match *match, int seat)
{
    return (Value){games[match->game]->state,
                   (const char *)match->state + seat_state_offset(match, seat)};
}

void *match_options(const Match *match)
{
    return (char *)match->state + seat_state_offset(match, match->seats);
}

static char *name_of_seat(const Match *match, size_t seat)
{
    return (char *)match_options(match) + games[match->game]->options->size +
           seat * STORE_NAME_SIZE;
}

Span match_players(const Match *match, const char *names[GAME_MOST_SEATS])
{
    size_t count = match->seats > 1 ? (size_t)match->seats : 0;
    for (size_t seat = 0; seat < count; seat++)
        names[seat] = name_of_seat(match, seat);
    return (Span){names, count};
}

void match_rename_seat(Match *match, int seat, const char *name)
{
    memory_set_string(name_of_seat(match, (size_t)seat), STORE_NAME_SIZE, name);
}

const char *match_answer(const Match *match)
{
    const Game *game = games[match->game];
    bool known = game->answer && !match->rules->state && match->status != STATUS_PLAYING;
    return known ? game->answer(match->state) : "";
}

Match *match_create_blank(const MatchPlan *plan)
{
    const Game *game = games[plan->game];
    Match head = {.id = plan->id,
                  .key = plan->key,
                  .rules = game_mode(game, plan->mode),
                  .game = plan->game,
                  .mode = plan->mode,
                  .seats = (int8_t)MAX(plan->players.count, 1),
                  .sealed = plan->sealed};
    head.size = (uint32_t)(sizeof head + seat_state_offset(&head, head.seats) +
                           game->options->size + plan->players.count * STORE_NAME_SIZE);
    Match *match = memory_zeroed(head.size);
    *match = head;
    for (size_t seat = 0; seat < plan->players.count; seat++)
        strncpy(name_of_seat(match, seat), ((const char *const *)plan->players.items)[seat],
                STORE_NAME_SIZE - 1);
    return match;
}

static Play play_of(Match *match, int seat, Refusal *refusal)
{
    return (Play){.game = games[match->game],
                  .state = match->state,
                  .key = &match->key,
                  .seat = seat,
                  .seats = match->seats,
                  .focus = NO_SEAT,
                  .turn = match->turns[seat],
                  .outcomes = match->outcomes,
                  .events = &match->events,
                  .refusal = refusal};
}

Match *match_create(const MatchPlan *plan)
{
    const Game *game = games[plan->game];
    Match *match = match_create_blank(plan);
    match->rules_version = game->rules_version;
    memcpy(match->fingerprint, plan->data->fingerprint, sizeof match->fingerprint);
    memcpy(match_options(match), plan->options, game->options->size);
    buffer_reserve(&match->events, FIRST_EVENT_BYTES);
    Started *started = events_add(&match->events, &event_started);
    SET_STRING(started->game, game->name);
    started->mode = plan->mode;
    started->key_hash = random_key_hash(&plan->key);
    Play play = play_of(match, 0, NULL);
    match->rules->start(&play, plan->options, plan->data->tables);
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

bool match_has_expired(const Match *match)
{
    EVENT_EACH (events_since(&match->events, 0), event)
        if (event->message == &event_over)
            return match->day && strcmp(((const Over *)event->object)->reason, "expired") == 0;
    return false;
}

void match_unseal(Match *match)
{
    if (match->sealed && match->status != STATUS_PLAYING) {
        Event *last = (void *)(match->events.data + match->events.length - event_size(&event_over));
        ((Over *)last->object)->key = match->key;
    }
    match->sealed = false;
}

bool match_awaits(const Match *match, int seat)
{
    return seat != NO_SEAT && match->outcomes[seat] == STATUS_PLAYING &&
           match->rules->awaits(match->state, seat);
}

bool match_has_finished(const Match *match, int seat)
{
    return match->rules->has_finished && match->rules->has_finished(match->state, seat);
}

int32_t match_turn(const Match *match, int seat)
{
    return seat == NO_SEAT ? match->turn : match->turns[seat];
}

int32_t match_measure(const Match *match, int seat)
{
    return match->rules->measure((SeatState){games[match->game], match->state, seat});
}

const char *match_expand(const Match *match, int seat, char *typed)
{
    SeatState at = {games[match->game], match->state, seat};
    return match->rules->expand ? match->rules->expand(at, typed) : typed;
}

// A single seat needs no digit, and its resignation is told by its last event.
static void log_entry(Match *match, MoveEntry entry)
{
    if (match->seats > 1)
        buffer_append(&match->moves, (char[]){(char)('0' + entry.seat), entry.mark}, 2);
    if (match->seats > 1 || entry.mark == MARK_MOVE)
        buffer_append(&match->moves, entry.text, strlen(entry.text) + 1);
}

// Its seat is NO_SEAT if the text is not an entry.
static MoveEntry parse_entry(const Match *match, const char *text)
{
    if (match->seats == 1)
        return (MoveEntry){0, MARK_MOVE, text};
    int seat = text[0] - '0';
    if (seat < 0 || seat >= match->seats || !text[1] ||
        !strchr((char[]){MARK_MOVE, MARK_RESIGNED, MARK_RESIGNED_WITH_NEXT, 0}, text[1]))
        return (MoveEntry){.seat = NO_SEAT};
    return (MoveEntry){seat, text[1], text + 2};
}

static int count_playing(const Match *match)
{
    int count = 0;
    for (int seat = 0; seat < match->seats; seat++)
        count += match->outcomes[seat] == STATUS_PLAYING;
    return count;
}

// For a single seat, `over` says it all.
static void tell_outcome(Match *match, int seat, const char *reason)
{
    if (match->seats == 1)
        return;
    Placed *placed = events_add(&match->events, &event_placed);
    *placed = (Placed){.seat = seat, .outcome = match->outcomes[seat]};
    SET_STRING(placed->reason, reason);
}

// A mode decides the outcomes of all who are left at once. For a spectator, the match ends as it
// does for its best seat.
static void finish_if_decided(Match *match, const uint8_t *before, const char *reason)
{
    if (count_playing(match))
        return;
    match->status = STATUS_LOST;
    for (int seat = 0; seat < match->seats; seat++) {
        if (before[seat] == STATUS_PLAYING)
            tell_outcome(match, seat, reason);
        if (match->status != STATUS_WON && match->outcomes[seat] != STATUS_LOST)
            match->status = match->outcomes[seat];
    }
    Over *over = events_add(&match->events, &event_over);
    over->outcome = match->status;
    SET_STRING(over->reason, reason);
    if (!match->sealed)
        over->key = match->key;
}

bool match_move(Match *match, int seat, const char *move, Refusal *refusal)
{
    if (!match_awaits(match, seat))
        return refusal_set(refusal, &refusal_not_your_turn, "");
    uint8_t before[GAME_MOST_SEATS];
    memcpy(before, match->outcomes, sizeof before);
    size_t length = match->events.length;
    Play play = play_of(match, seat, refusal);
    if (!match->rules->move(&play, move)) {
        match->events.length = length; // a mode may have set its focus already
        return false;
    }
    log_entry(match, (MoveEntry){seat, MARK_MOVE, move});
    match->turns[seat]++;
    if (++match->turn >= GAME_MOST_MOVES && !match->rules->own_pace && count_playing(match))
        play_finish_together(&play, STATUS_DRAWN, "move_limit");
    finish_if_decided(match, before, play.reason);
    return true;
}

static void resign(Match *match, MoveEntry entry)
{
    assert(match->outcomes[entry.seat] == STATUS_PLAYING);
    const ModeRules *rules = match->rules;
    Play play = play_of(match, entry.seat, NULL);
    log_entry(match, entry);
    if (rules->abandon)
        rules->abandon(&play);
    match->outcomes[entry.seat] = STATUS_LOST;
    match->left_early |=
        (uint8_t)((match->turns[entry.seat] < MOVES_OF_A_REAL_MATCH) << entry.seat);
    tell_outcome(match, entry.seat, entry.text);
    if (entry.mark == MARK_RESIGNED_WITH_NEXT)
        return;
    uint8_t before[GAME_MOST_SEATS];
    memcpy(before, match->outcomes, sizeof before);
    play.reason = entry.text;
    if (rules->rivals && count_playing(match) == 1)
        play_finish_together(&play, STATUS_WON, "forfeit");
    else if (count_playing(match) && rules->leave)
        rules->leave(&play);
    finish_if_decided(match, before, play.reason);
}

void match_resign(Match *match, int seat, const char *reason)
{
    resign(match, (MoveEntry){seat, MARK_RESIGNED, reason});
}

void match_resign_together(Match *match, unsigned seats, const char *reason)
{
    for (int seat = 0; seat < match->seats; seat++) {
        bool more_follow = match->rules->rivals && seats >> (seat + 1);
        if (seats >> seat & 1 && match->outcomes[seat] == STATUS_PLAYING)
            resign(match, (MoveEntry){seat, more_follow ? MARK_RESIGNED_WITH_NEXT : MARK_RESIGNED,
                                      reason});
    }
}

bool match_repeat(Match *match, const char *text)
{
    MoveEntry entry = parse_entry(match, text);
    if (entry.seat == NO_SEAT || match->outcomes[entry.seat] != STATUS_PLAYING)
        return false;
    if (entry.mark == MARK_MOVE)
        return match_move(match, entry.seat, entry.text, &(Refusal){0});
    resign(match, entry);
    return true;
}

void match_restore_move(Match *match, const char *text)
{
    MoveEntry entry = parse_entry(match, text);
    if (entry.seat != NO_SEAT && entry.mark == MARK_MOVE)
        match->turns[entry.seat]++;
    buffer_append(&match->moves, text, strlen(text) + 1);
}
