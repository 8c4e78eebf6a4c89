// A match as JSON: for the store, for `replay` and `export`, and for `oraksil verify`. All in it
// is named, and nothing needs the rules or the data files to be read back. Any thread may call.
#pragma once

#include "server/match/match.h"

typedef struct {
    MatchName match;
    char game[GAME_LONGEST_NAME + 1], data[FINGERPRINT_SIZE], answer[32];
    Mode mode;
    int32_t rules_version, turn, day;
    bool ranked, hinted;
    Key key;
    int64_t started_at, ended_at;
    Value options, state;
    Span players, moves, seat_states;
    Value seat_state_list[GAME_MOST_SEATS];
    const char *names[GAME_MOST_SEATS];
    Events events;
    Buffer move_list; // const char *, behind `moves`
} Record;

// A finished match, whole.
extern const Message record_message;

// Borrows from a finished match, and needs record_fini().
void record_init(Record *record, const Match *match);
void record_fini(Record *record);

void record_write_finished(Buffer *out, const Match *match);
// An unfinished match is its position, and parts that hold its moves and events.
void record_write_position(Buffer *out, const Match *match);
void record_write_part(Buffer *out, const Match *match);

// Reads either kind; a finished match has no state. An unfinished one needs `data`, which is that
// of all games, and must have been played under the present rules. On NULL, `cause` says why not.

Match *record_parse(const char *text, const GameData *data, Record *record, Refusal *cause);
bool record_parse_part(Match *match, const char *text, Refusal *cause);
bool record_is_json(const char *text);
// Whether these are the rules and the data that a match was played under.
bool record_fits(const Match *recorded, const GameData *data);
// A new match from its key, as far as its moves are legal.
Match *record_play_again(const Match *recorded, const GameData *data);
// The cause in a few words, for an operator. The caller frees it.
char *record_describe(const Refusal *cause);
