#include "server/core/shared_match.h"

static const SharedMode *rules_of(const Match *match)
{
    return game_shared_mode(games[match->game], match->mode);
}

static int count_playing(const Match *match)
{
    int count = 0;
    for (int seat = 0; seat < match->seats; seat++)
        count += match->outcomes[seat] == STATUS_PLAYING;
    return count;
}

static void tell_outcome(Match *match, int seat, const char *reason)
{
    Placed *placed = events_add(&match->events, &event_placed);
    *placed = (Placed){.seat = seat, .outcome = match->outcomes[seat]};
    SET_STRING(placed->reason, reason);
}

// A mode decides the outcomes of all who are left at once.
static void finish_if_decided(Match *match, const uint8_t *before, const char *reason)
{
    if (count_playing(match))
        return;
    for (int seat = 0; seat < match->seats; seat++)
        if (before[seat] == STATUS_PLAYING)
            tell_outcome(match, seat, reason);
    // For those without a seat, a match ended as it did for its best one.
    Status best = memchr(match->outcomes, STATUS_WON, sizeof match->outcomes)     ? STATUS_WON
                  : memchr(match->outcomes, STATUS_DRAWN, sizeof match->outcomes) ? STATUS_DRAWN
                                                                                  : STATUS_LOST;
    match_finish(match, best, reason);
}

static void note_move(Match *match, int seat, char mark, const char *text)
{
    buffer_append(&match->moves, (char[]){(char)('0' + seat), mark}, 2);
    buffer_append(&match->moves, text, strlen(text) + 1);
}

bool shared_match_move(Match *match, int seat, const char *move, Refusal *refusal)
{
    uint8_t before[GAME_MOST_SEATS];
    memcpy(before, match->outcomes, sizeof before);
    size_t length = match->events.length;
    Play play = match_play(match, seat, refusal);
    if (!rules_of(match)->move(&play, move)) {
        match->events.length = length; // a mode may have set its focus already
        return false;
    }
    note_move(match, seat, ' ', move);
    match_seat(match, seat)->turn++;
    if (++match->turn >= GAME_MOST_MOVES && !rules_of(match)->own_pace && count_playing(match))
        play_finish_together(&play, STATUS_DRAWN, "move_limit");
    finish_if_decided(match, before, play.reason);
    return true;
}

void shared_match_leave(Match *match, int seat, const char *reason)
{
    const SharedMode *rules = rules_of(match);
    Play play = match_play(match, seat, NULL);
    note_move(match, seat, '!', reason);
    if (rules->abandon)
        rules->abandon(&play);
    match->outcomes[seat] = STATUS_LOST;
    tell_outcome(match, seat, reason);
    uint8_t before[GAME_MOST_SEATS];
    memcpy(before, match->outcomes, sizeof before);
    play.reason = reason;
    if (rules->rivals && count_playing(match) == 1)
        play_finish_together(&play, STATUS_WON, "forfeit");
    else if (count_playing(match) && rules->leave)
        rules->leave(&play);
    finish_if_decided(match, before, play.reason);
}

bool shared_match_repeat(Match *match, const char *entry)
{
    int seat = entry[0] - '0';
    if (seat < 0 || seat >= match->seats || match->outcomes[seat] != STATUS_PLAYING || !entry[1])
        return false;
    if (entry[1] != '!')
        return shared_match_awaits(match, seat) &&
               shared_match_move(match, seat, entry + 2, &(Refusal){0});
    shared_match_leave(match, seat, entry + 2);
    return true;
}

bool shared_match_awaits(const Match *match, int seat)
{
    return seat != NO_SEAT && match->outcomes[seat] == STATUS_PLAYING &&
           rules_of(match)->awaits(match->state, seat);
}

int32_t shared_match_turn(const Match *match, int seat)
{
    return seat == NO_SEAT ? match->turn : match_seat(match, seat)->turn;
}

Value shared_match_view(const Match *match, int seat, GameScratch *scratch)
{
    ViewHead *head = match_view_head(match, scratch);
    head->seat = seat;
    head->turn = shared_match_turn(match, seat);
    head->status = seat == NO_SEAT ? match->status : match->outcomes[seat];
    head->your_turn = shared_match_awaits(match, seat);
    return (Value){rules_of(match)->show(match->state, seat, scratch), scratch};
}

// Calls for events in order; says whether this one is the seat's or everybody's.
static bool concerns(const Event *event, int seat, int *focus)
{
    if (event->message == &event_focus)
        *focus = ((const Focus *)event->object)->seat;
    return *focus == NO_SEAT || *focus == seat;
}

void shared_match_events(const Match *match, int seat, size_t offset, Buffer *events)
{
    bool is_private = rules_of(match)->own_pace;
    int focus = NO_SEAT;
    const Placed *own = NULL;
    Events all = events_since(&match->events, offset);
    EVENT_EACH (all, event) {
        if (event->message == &event_placed && ((const Placed *)event->object)->seat == seat)
            own = (const Placed *)event->object;
        bool shown =
            !is_private || (concerns(event, seat, &focus) && event->message != &event_focus);
        if (shown && (event->message != &event_over || seat == NO_SEAT))
            buffer_append(events, event, event_size(event->message));
    }
    if (!own)
        return;
    Over *over = events_add(events, &event_over);
    over->outcome = own->outcome;
    SET_STRING(over->reason, own->reason);
    if (match->status != STATUS_PLAYING)
        over->key = match->key;
}

Match *shared_match_keepsake(const Match *match, int seat)
{
    bool goes_on = match->status == STATUS_PLAYING;
    Match *copy = match_copy(match, goes_on ? match->events.length : 0, 0);
    copy->seat = (int8_t)seat;
    copy->status = match->outcomes[seat];
    copy->sealed = goes_on;
    if (goes_on)
        shared_match_events(match, seat, 0, &copy->events);
    return copy;
}

void shared_match_tally(const Match *keepsake, void *counters)
{
    if (!rules_of(keepsake)->tallied)
        return;
    Buffer told = {0};
    if (!keepsake->sealed)
        shared_match_events(keepsake, keepsake->seat, 0, &told);
    Events events = events_since(keepsake->sealed ? &keepsake->events : &told, 0);
    int focus = NO_SEAT;
    bool out = false;
    EVENT_EACH (events, event) {
        if (concerns(event, keepsake->seat, &focus) && (!out || event->message == &event_over))
            games[keepsake->game]->tally(NULL, event, counters);
        out |= event->message == &event_placed &&
               ((const Placed *)event->object)->seat == keepsake->seat;
    }
    buffer_fini(&told);
}
