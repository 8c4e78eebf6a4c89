// One game being played: its key, its state and its events so far. It knows nothing of players.
#pragma once

#include "common/list.h"
#include "server/games/game.h"

typedef struct Match {
    Link link;
    int64_t id;
    int game; // its place in the registry
    Key key;
    int32_t turn;
    Status status;
    bool practice;
    Buffer events;
    max_align_t state[];
} Match;

typedef struct {
    int64_t id;
    int game;
    const DataTable *data;
    const void *options;
    Key key;
    bool practice;
} MatchPlan;

Match *match_create(const MatchPlan *plan);
void match_destroy(Match *match);

// These need a match that is still playing, and append to its events.
bool match_move(Match *match, const char *move, Refusal *refusal);
void match_resign(Match *match);

// The view lives in `scratch`, and lasts until the match changes.
Value match_view(const Match *match, GameScratch *scratch);

// An id is the store's epoch and a number within it, written `3-17`.
typedef struct {
    char text[sizeof(((ViewHead *)0)->match)];
} MatchName;

int64_t match_id_before_first(int64_t epoch);
MatchName match_name(int64_t id);
// 0 if it is not a match's name.
int64_t match_id_of(const char *name);
