#include "server/match/match_view.h"

#include <assert.h>

Value match_view(const Match *match, int seat, GameScratch *scratch)
{
    const Game *game = games[match->game];
    assert(game->view->size <= sizeof *scratch);
    ViewHead *head = memset(scratch, 0, game->view->size);
    memcpy(head->match, match_name(match->id).text, sizeof head->match);
    head->game = game->name;
    head->mode = match->mode;
    head->seat = seat;
    head->turn = match_turn(match, seat);
    head->status = seat == NO_SEAT ? match->status : match->outcomes[seat];
    head->hinted = match->hinted;
    head->closes_at = match_closes_at(match);
    head->your_turn = match_awaits(match, seat);
    head->revealed = match->status != STATUS_PLAYING && !match->sealed;
    return (Value){match->rules->show((SeatState){game, match->state, seat}, scratch), scratch};
}

bool match_event_concerns(const Event *event, int seat, int *focus)
{
    if (event->message == &event_focus)
        *focus = ((const Focus *)event->object)->seat;
    return *focus == NO_SEAT || *focus == seat;
}

Events match_events(const Match *match, int seat, size_t offset, Buffer *scratch)
{
    Events all = events_since(&match->events, offset);
    if (match->seats == 1 || match->sealed) // the log holds nothing but this seat's
        return all;
    int focus = NO_SEAT;
    const Placed *own = NULL;
    EVENT_EACH (all, event) {
        if (event->message == &event_placed && ((const Placed *)event->object)->seat == seat)
            own = (const Placed *)event->object;
        bool shown = !match->rules->own_pace ||
                     (match_event_concerns(event, seat, &focus) && event->message != &event_focus);
        if (shown && (event->message != &event_over || seat == NO_SEAT))
            buffer_append(scratch, event, event_size(event->message));
    }
    if (own) {
        Over *over = events_add(scratch, &event_over);
        over->outcome = own->outcome;
        SET_STRING(over->reason, own->reason);
        if (match->status != STATUS_PLAYING)
            over->key = match->key;
    }
    return events_since(scratch, 0);
}

Match *match_seat_copy(const Match *match, int seat)
{
    bool goes_on = match->status == STATUS_PLAYING;
    Match *copy = match_copy(match, goes_on ? match->events.length : 0, 0);
    copy->seat = (int8_t)seat;
    copy->status = match->outcomes[seat];
    copy->sealed = goes_on;
    if (goes_on)
        match_events(match, seat, 0, &copy->events);
    return copy;
}
