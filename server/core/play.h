// What the commands that start or change a match have in common.
#pragma once

#include "server/core/command.h"

extern const Message play_moved, refusal_no_match;

// The plan needs no options, id or data. On NULL the request has been refused; otherwise
// follow it with play_report().
Match *play_start(Session *session, const MatchPlan *plan, Arguments options);
// Counts the events from `offset` on and replies with them, once they are safe if that matters.
void play_report(Session *session, Match *match, size_t offset);
void play_return_to(Session *session, Match *match);
// The session's match, or the one of that name. On NULL the request has been refused.
Match *play_find(Session *session, const char *name);
