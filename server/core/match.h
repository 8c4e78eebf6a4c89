// One game being played: its key, its state, and its moves and events so far. It knows nothing
// of players or of time.
#pragma once

#include <stdatomic.h>

#include "common/list.h"
#include "server/games/game.h"

enum { FINGERPRINT_SIZE = 17 };

typedef struct {
    DataTable tables[GAME_MOST_FILES];
    char fingerprint[FINGERPRINT_SIZE]; // of what the tables mean, however they were saved
} GameData;

typedef struct Match {
    Link link;
    int64_t id;
    int64_t started_at, ended_at; // in Unix seconds; the owner sets them
    Key key;
    Buffer events;
    Buffer moves;          // each ends with a NUL
    atomic_int *log_users; // once it has ended, its copies share those two
    uint32_t size;         // of this struct, with `state`
    uint32_t counted;      // of match_memory(), against its player
    int32_t game;          // its place in the registry
    int32_t rules_version, turn;
    int32_t day; // of a daily challenge, since 1970
    Status status;
    Mode mode;
    // How much of it has gone into a batch.
    uint32_t saved_events, saved_moves;
    char fingerprint[FINGERPRINT_SIZE];
    int8_t seats;                      // 0 for solo
    int8_t seat;                       // whose keepsake it is
    uint8_t outcomes[GAME_MOST_SEATS]; // Status
    bool hinted;                       // so only a loss counts
    bool unsaved_mark;                 // it has changed without an event
    bool ranked;                       // it counts on the leaderboard
    bool sealed;                       // others still play its key, so even its end reveals nothing
    int64_t state[];                   // then any seats, then the options
} Match;

// NOLINTBEGIN(bugprone-macro-parentheses): `move` is a declared name
#define MOVE_EACH(match, move)                   \
    for (const char *move = (match)->moves.data; \
         move && move < (match)->moves.data + (match)->moves.length; move += strlen(move) + 1)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
    int64_t id;
    int game;
    Mode mode;
    const GameData *data;
    const void *options;
    Key key;
    bool sealed;
    Span players; // const char *, for a mode with several seats
} MatchPlan;

Match *match_create(const MatchPlan *plan);
// All zero but for these, for a record to fill.
Match *match_create_blank(int game, Mode mode);
// A copy that holds only the events and moves from the given offsets on.
Match *match_copy(const Match *match, size_t events_from, size_t moves_from);
void match_destroy(Match *match);
static inline size_t match_memory(const Match *match)
{
    return match->size + match->events.capacity + match->moves.capacity;
}

void *match_options(const Match *match);

typedef struct {
    char name[84];
    int32_t turn;
} MatchSeat;

MatchSeat *match_seat(const Match *match, int seat);
void match_set_players(Match *match, Span names);
// Points `names` at each seat's.
void match_players(const Match *match, const char *names[GAME_MOST_SEATS]);

// For shared_match.c.
Play match_play(Match *match, int seat, Refusal *refusal);
void match_finish(Match *match, Status status, const char *reason);
ViewHead *match_view_head(const Match *match, GameScratch *scratch);

// These need a solo match that is still playing, and append to its events.
bool match_move(Match *match, const char *move, Refusal *refusal);
void match_resign(Match *match);
void match_unseal(Match *match);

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
