// The shipped data and matches over it, without a server. All of it lasts until the test ends.
#pragma once

#include "server/content/content.h"
#include "server/match/match.h"
#include "tests/support/json.h"

// `overrides` may be NULL. Returns NULL if there are faults, and sets `faults` if it is not NULL.
const Content *fixture_load(const char *overrides, const char **faults);
const Content *fixture_content(void);
// `options` as a person would type them.
Match *fixture_match(const char *game, const char *options, int seed);
// The refusal's code, or "" if the move was played.
const char *fixture_move(Match *match, const char *move);
const cJSON *fixture_view(const Match *match);
const cJSON *fixture_events(const Match *match, size_t offset);
