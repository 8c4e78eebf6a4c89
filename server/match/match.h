// One game being played, with one seat or several: its key, its state, and its moves and events so
// far. It knows nothing of players or of time.
#pragma once

#include <stdatomic.h>

#include "common/list.h"
#include "server/games/registry.h"
#include "server/match/match_id.h"

enum { FINGERPRINT_SIZE = 17, SECONDS_A_DAY = 24 * 60 * 60, DAILY_EXTRA_SECONDS = 60 * 60 };

typedef struct {
    DataTable tables[GAME_MOST_FILES];
    char fingerprint[FINGERPRINT_SIZE]; // of what the tables mean, however they were saved
} GameData;

typedef struct Match {
    Link link;
    int64_t id;
    int64_t started_at, ended_at; // in Unix seconds; the owner sets them
    Key key;
    const ModeRules *rules;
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
    uint16_t turns[GAME_MOST_SEATS];   // a seat counts only its own moves
    uint8_t outcomes[GAME_MOST_SEATS]; // Status
    uint16_t hint_offered; // one more than the turn at which a person was asked about it, or 0
    char fingerprint[FINGERPRINT_SIZE];
    uint8_t left_early; // a bit for each seat that went before its second move
    int8_t seats;
    int8_t seat;       // of the player who holds it
    bool hinted;       // so only a loss counts
    bool unsaved_mark; // it has changed without an event
    bool from_queue;
    bool ranked;     // it counts on the leaderboard
    bool sealed;     // others still play its key, so even its end reveals nothing
    int64_t state[]; // then the options, and then the seats' names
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
    Span players; // const char *; none for one seat
} MatchPlan;

Match *match_create(const MatchPlan *plan);
// Not started, and without its data and options, for a record to fill.
Match *match_create_blank(const MatchPlan *plan);
// A copy that holds only the events and moves from the given offsets on.
Match *match_copy(const Match *match, size_t events_from, size_t moves_from);
void match_destroy(Match *match);

static inline size_t match_memory(const Match *match)
{
    return match->size + match->events.capacity + match->moves.capacity;
}

// A daily challenge can be finished until then, and stays sealed until then. 0 for other matches.
static inline int64_t match_closes_at(const Match *match)
{
    return match->day ? ((int64_t)match->day + 1) * SECONDS_A_DAY + DAILY_EXTRA_SECONDS : 0;
}

// Whether it was lost for passing that time.
bool match_has_expired(const Match *match);

// The mode's state. If its seats play at their own pace, each has a state of the game too.
Value match_state(const Match *match);
Value match_seat_state(const Match *match, int seat);
void *match_options(const Match *match);
// Points `names` at each seat's, and returns them. A single seat has no name.
Span match_players(const Match *match, const char *names[GAME_MOST_SEATS]);
void match_rename_seat(Match *match, int seat, const char *name);
// The secret of a finished match, or "".
const char *match_answer(const Match *match);

// In these, `seat` may be NO_SEAT, for a spectator.
bool match_awaits(const Match *match, int seat);
int32_t match_turn(const Match *match, int seat);
int32_t match_measure(const Match *match, int seat);

// Whether the seat has played its own part to the end, and only waits for the result.
bool match_has_finished(const Match *match, int seat);

extern const Message refusal_not_your_turn;

// These append to the events, and need a seat whose outcome is open.
bool match_move(Match *match, int seat, const char *move, Refusal *refusal);
// The seat loses, and any others go on. `reason` is "left", "resigned", "timeout" or "expired".
void match_resign(Match *match, int seat, const char *reason);
// The same for each seat whose bit is set, so that none of them wins by outlasting another.
void match_resign_together(Match *match, unsigned seats, const char *reason);
// The move that a person's shorthand stands for. It may rewrite `typed`.
const char *match_expand(const Match *match, int seat, char *typed);

// For an entry of another match's `moves`: one plays it, and the other only adds it to the log.
bool match_repeat(Match *match, const char *text);
void match_restore_move(Match *match, const char *text);
void match_unseal(Match *match);
