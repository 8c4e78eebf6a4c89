// A finished match in one line of a history.
#pragma once

#include "server/match/match.h"
#include "server/store/store.h"

typedef struct {
    MatchName match;
    char game[GAME_LONGEST_NAME + 1], mode[16], outcome[8];
    int64_t ended_at;
    int32_t measure;
    bool hinted;
    Value score; // points at `measure` once summaries_link() has run
} Summary;

extern const Message summary_part;

// Its strings are constants, and it has no record.
FinishedMatch summary_of_match(const Match *match);
// A FinishedFn that appends to a Buffer of Summary.
void summaries_add(void *summaries, const FinishedMatch *match);
// Call it when the Buffer has stopped growing.
Span summaries_link(Buffer *summaries);
