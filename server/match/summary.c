#include "server/match/summary.h"

#include <assert.h>

static_assert((int)GAME_MOST_SEATS <= STORE_MOST_SEATS, "a stored id holds the seat");

const Message summary_part = {
    PART(Summary, FIELD_NAMED("match", Summary, match.text, AS_CHARS),
         FIELD(Summary, game, AS_CHARS), FIELD(Summary, mode, AS_CHARS),
         FIELD(Summary, outcome, AS_CHARS), FIELD(Summary, score, AS_FLAT_VALUE),
         FIELD(Summary, ended_at, AS_INT), FIELD(Summary, hinted, AS_BOOL, .optional = true))};

FinishedMatch summary_of_match(const Match *match)
{
    const Game *game = games[match->game];
    return (FinishedMatch){
        .match = match->id,
        .seat = match->seat,
        .game = game->name,
        .mode = mode_names[match->mode],
        .outcome = status_names[match->status],
        .measure = match_measure(match, match->seat),
        .ended_at = match->ended_at,
        .day = match->day,
        .hinted = match->hinted,
        .practice = match->mode == MODE_PRACTICE,
    };
}

void summaries_add(void *summaries, const FinishedMatch *match)
{
    Summary *summary = BUFFER_PUSH(summaries, Summary);
    summary->match = match_name(match->match);
    SET_STRING(summary->game, match->game);
    SET_STRING(summary->mode, match->mode);
    SET_STRING(summary->outcome, match->outcome);
    summary->hinted = match->hinted && strcmp(match->mode, mode_names[MODE_PRACTICE]) != 0;
    summary->ended_at = match->ended_at;
    summary->measure = (int32_t)match->measure;
}

Span summaries_link(Buffer *summaries)
{
    BUFFER_EACH (summaries, Summary, summary) {
        int game = game_find(summary->game);
        if (game >= 0)
            summary->score = (Value){games[game]->score, &summary->measure};
    }
    return BUFFER_SPAN(summaries, Summary);
}
