#include "server/scores/tally.h"

#include "server/match/match_view.h"

// After a hint only a loss counts.
void tally_events(Counters *counters, const Match *match, size_t offset)
{
    if (!match->rules->tallied || match->mode == MODE_PRACTICE ||
        (match->hinted && match->status != STATUS_LOST))
        return;
    const Game *game = games[match->game];
    void *own = counters_own(counters, match->game);
    Buffer scratch = {0};
    Events events = match_events(match, match->seat, offset, &scratch);
    int focus = NO_SEAT;
    bool out = false;
    EVENT_EACH (events, event) {
        bool is_over = event->message == &event_over;
        bool counts = is_over || (!out && (!match->hinted || event->message == game->defeat));
        if (match_event_concerns(event, match->seat, &focus) && counts)
            game->tally(match->rules->state ? NULL : match->state, event, own);
        out |=
            event->message == &event_placed && ((const Placed *)event->object)->seat == match->seat;
    }
    buffer_fini(&scratch);
}

void tally_result(Counters *counters, const Match *match)
{
    Standing *standing = counters_standing(counters, match->game);
    if (match->seats > 1) {
        standing->together.played++;
        standing->together.won += match->status == STATUS_WON;
    }
    if (match->ranked && !match->hinted)
        standing->ranked.points += games[match->game]->points(match->state, match->status);
}

void tally_whole_match(Counters *counters, const Match *match)
{
    counters_standing(counters, match->game)->ranked.played += match->ranked;
    if (match->hinted && match->mode != MODE_PRACTICE) // its start came before the hint
        games[match->game]->tally(match->state, events_after(events_since(&match->events, 0), NULL),
                                  counters_own(counters, match->game));
    tally_events(counters, match, 0);
    tally_result(counters, match);
}
