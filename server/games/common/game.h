// What a game is: a constant table of hooks over a flat state. Hooks do no I/O, read no clock,
// allocate nothing and hold no sentence. Only `start` sees the data files, and copies what it
// needs, so editing them never touches a match in progress.
#pragma once

#include <sys/param.h>

#include "common/random.h"
#include "common/report.h"
#include "protocol/events.h"
#include "protocol/refusal.h"

enum { GAME_MOST_SEATS = 8, NO_SEAT = -1 };
enum {
    GAME_MOST_MOVES = 5000,
    GAME_MOST_POINTS = 100,
    GAME_MOST_FILES = 2,
    GAME_LONGEST_NAME = 15,
    MATCH_NAME_SIZE = 24,
};

typedef enum { STATUS_PLAYING, STATUS_WON, STATUS_LOST, STATUS_DRAWN } Status;
extern const char *const status_names[];

typedef enum {
    MODE_SOLO,
    MODE_PRACTICE,
    MODE_DAILY,
    MODE_ARENA,
    MODE_RACE,
    MODE_DUEL,
    MODE_COOP,
    MODE_PARTY
} Mode;
extern const char *const mode_names[];

// Room for any game's options, view or stats.
typedef union {
    max_align_t alignment;
    char bytes[1024];
} GameScratch;

// The first member, called `head`, of every game's view.
typedef struct {
    char match[MATCH_NAME_SIZE];
    const char *game;
    int32_t turn;
    Status status;
    Mode mode;
    int32_t seat;
    Value seating;     // in a room
    int64_t closes_at; // of a daily challenge
    bool your_turn, hinted;
    bool revealed; // the view may show the secret
} ViewHead;

#define VIEW_HEAD_FIELDS(Type)                                                       \
    FIELD_NAMED("match", Type, head.match, AS_CHARS),                                \
        FIELD_NAMED("game", Type, head.game, AS_STRING),                             \
        FIELD_NAMED("turn", Type, head.turn, AS_INT),                                \
        FIELD_NAMED("status", Type, head.status, AS_ENUM(status_names)),             \
        FIELD_NAMED("your_turn", Type, head.your_turn, AS_BOOL),                     \
        FIELD_NAMED("mode", Type, head.mode, AS_ENUM(mode_names), .optional = true), \
        FIELD_NAMED("hinted", Type, head.hinted, AS_BOOL, .optional = true),         \
        FIELD_NAMED("closes_at", Type, head.closes_at, AS_INT, .optional = true),    \
        FIELD_NAMED("seating", Type, head.seating, AS_FLAT_VALUE)

// The first and last event of every match, which the games do not add themselves.
typedef struct {
    char game[GAME_LONGEST_NAME + 1];
    Mode mode;
    Key key_hash;
} Started;

typedef struct {
    Status outcome;
    char reason[12];
    Key key;
} Over;

// With several seats: the events that follow are this seat's, or with NO_SEAT everybody's.
typedef struct {
    int32_t seat;
} Focus;

// With several seats: one's outcome is known.
typedef struct {
    int32_t seat;
    Status outcome;
    char reason[12];
} Placed;

typedef struct Game Game;

extern const Message event_started, event_over, event_focus, event_placed;
extern const Message *const game_common_events[];
extern const Message refusal_illegal_move;

// What a hook borrows.
typedef struct {
    const Game *game;
    void *state;
    const Key *key;
    int32_t seat, seats, focus;
    int32_t turn;      // how many moves the seat has made before this one
    uint8_t *outcomes; // a Status for each seat
    Buffer *events;
    Refusal *refusal;
    Status status;
    const char *reason;
} Play;

// Adds an event: EMIT(play, judged, Judged, .strikes = 1).
#define EMIT(play, message, Type, ...) \
    (*(Type *)events_add((play)->events, &(message)) = (Type){__VA_ARGS__})

// `reason` has up to 11 characters.
static inline void play_finish(Play *play, Status status, const char *reason)
{
    play->status = status;
    play->reason = reason;
}

// For a mode to call one of the game's hooks on a part of its state.
Play play_within(const Play *play, void *state);
void play_focus(Play *play, int32_t seat);
// Gives every seat that is still playing the same outcome.
void play_finish_together(Play *play, Status status, const char *reason);

typedef struct {
    const char *name;   // under the data folder
    const Message *row; // its fields are the columns
    bool settings;      // the file has the columns name,value instead, and makes one `row`
    const char *(*check)(const void *row); // optional: what is wrong with a row, or NULL
} DataFile;

typedef struct {
    char *path;
    void *rows;
    size_t count; // at least 1
} DataTable;

// One seat of a mode's state. NO_SEAT is a spectator.
typedef struct {
    const Game *game;
    const void *state;
    int seat;
} SeatState;

// A way to play a game, with one seat or several. The server keeps the clocks, and calls `move`
// only for a seat that is awaited. A mode ends the match by setting every open outcome, and
// `reason`.
typedef struct {
    Mode mode;
    int most_seats;
    bool rivals; // the last seat left wins
    // Each seat plays by itself, unseen by the others, and with a move limit of its own. The mode's
    // state is followed by one state of the game for each seat.
    bool own_pace;
    bool tallied;         // its events count as achievements
    const Message *state; // every member described; no pointers; NULL if it is the game's own
    const Message *view;  // optional: one that `show` may return besides the game's
    const Message *const *events;

    void (*start)(Play *play, const void *options, const DataTable *data);
    bool (*awaits)(const void *state, int seat);
    bool (*has_finished)(const void *state, int seat); // optional: it will never be awaited again
    bool (*move)(Play *play, const char *move);
    // Both optional: just before a seat's outcome becomes a loss, and just after, if others go on.
    void (*abandon)(Play *play);
    void (*leave)(Play *play);
    const Message *(*show)(SeatState at, void *view);
    int32_t (*measure)(SeatState at);
    const char *(*expand)(SeatState at, char *typed); // optional
} ModeRules;

typedef enum { STRENGTH_EASY, STRENGTH_NORMAL, STRENGTH_HARD, STRENGTHS } Strength;
extern const char *const strength_names[];

enum { ADVICE_SIZE = 32, GAME_LARGEST_NOTE = 128 };

// All that a house bot knows.
typedef struct {
    const void *view; // of a seat whose turn it is
    const DataTable *data;
    Strength strength;
    Random *random;
} Advice;

// A turn of a solo match, for the coach.
typedef struct {
    Advice advice;      // the position before the move
    const void *state;  // of that position, for the numbers that the match was started with
    Events before;      // all up to it
    const char *played; // NULL for a hint
    Events outcome;     // of that move; they follow `before` in memory
} Lesson;

// What the arena reports the mean of: the measure of a win or, where more is better, the percentage
// of wins.
typedef struct {
    const char *unit; // named by the row `unit.UNIT`
    int32_t optimum;  // the best known mean, in thousandths; 0 if none is known
} ArenaScale;

struct Game {
    const char *name;
    // Raised whenever the same key and moves would play out differently.
    int32_t rules_version;
    const Message *options; // named "GAME.options"; EMPTY_MESSAGE for none
    const Message *state;   // every member described; no pointers
    const Message *view;
    const Message *counters; // int64_t members only, at any depth
    const Message *stats;    // what `report` makes of them, or `counters` again
    const Message *score;    // one int32_t: what `measure` gives
    bool more_is_better;
    bool every_move_counts; // toward the measure, the winning one too
    const Message *const *events, *const *refusals;
    const Message *defeat; // optional: the event, besides `over`, that a loss is counted from
    DataFile files[GAME_MOST_FILES];

    // Optional. Checks the tables as a whole, and may reorder or drop rows.
    void (*prepare)(DataTable *data, Report *report);
    // The state comes zeroed.
    void (*start)(Play *play, const void *options, const DataTable *data);
    // Either plays the move, or sets the refusal and returns false with nothing changed.
    bool (*move)(Play *play, const char *move);
    // Optional. The match is lost without a move: by resigning, or at the move limit.
    void (*abandon)(Play *play);
    // The view comes zeroed, with its head filled. It may point into the state.
    void (*show)(const void *state, void *view);
    // Adds one event to a player's counters. The state is as the move left it, or NULL
    // in a mode with a state of its own.
    void (*tally)(const void *state, const Event *event, void *counters);
    // How far a match has come, by which matches of one key are compared.
    int32_t (*measure)(const void *state);
    // What a finished match is worth on the leaderboard, up to GAME_MOST_POINTS.
    int32_t (*points)(const void *state, Status status);
    // Optional. The secret, for a replay.
    const char *(*answer)(const void *state);
    // Optional. The stats come zeroed.
    void (*report)(const void *counters, void *stats);
    // Optional. The move that a person's shorthand stands for; it may rewrite `typed`.
    const char *(*expand)(const void *state, char *typed);
    // Optional. A house bot's move, into ADVICE_SIZE zeroed bytes.
    void (*advise)(const Advice *advice, char *move);
    // Optional. Fills a `note`, which comes as the last turn left it. Both run off the loop.
    void (*coach)(const Lesson *lesson, void *note);
    const Message *note;
    ArenaScale arena;
    const ModeRules *shared; // optional; every game can be raced
};

extern const ModeRules solo_mode, race_mode;

// NULL if the game has no such mode.
const ModeRules *game_mode(const Game *game, Mode mode);
// A game's modes for rooms, with the default first. It ends with NULL.
typedef struct {
    const ModeRules *items[3];
} RoomModes;
RoomModes game_room_modes(const Game *game);
// The first of those in which two play against each other.
const ModeRules *game_rival_mode(const Game *game);

// The room that a state takes when another follows it.
static inline size_t game_state_size(const Message *state)
{
    return roundup(state->size, sizeof(int64_t));
}

typedef struct {
    int32_t measure;
} Score;

#define SCORE(name, row) MESSAGE(NULL, row, Score, FIELD_NAMED(name, Score, measure, AS_INT))

// Orders results: the higher, the better.
int64_t game_merit(const Game *game, bool won, int32_t measure);
