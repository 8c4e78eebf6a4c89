// Blocking storage, in the terms of the domain. One thread at a time may use a Store. Callbacks
// borrow their arguments for the call, and may not use the store.
#pragma once

#include <stdbool.h>

#include "common/buffer.h"
#include "common/random.h"

typedef struct Store Store;

typedef enum {
    STORE_OK,
    STORE_NOT_FOUND,
    STORE_TAKEN,
    STORE_FAILED, // store_error() says why
} StoreStatus;

enum { STORE_HISTORY_KEPT = 200, STORE_MOST_SEATS = 8, STORE_NAME_SIZE = 84, STORE_ANY_LEASE = -1 };

enum { STORE_LAST_EPOCH = 999999 };

extern const bool store_has_postgres;

// A store's location is a file's path or a URL.
bool store_is_file(const char *location);
// What a message may say of it: a URL can hold a password.
const char *store_describe(const char *location);

// Creates the file or the tables if need be. On NULL, `error` holds one line that names the cause.
Store *store_open(const char *location, Buffer *error);
void store_close(Store *store);
const char *store_error(const Store *store);
// Writes to accounts and tokens are tried again for a few seconds if their commit goes unanswered.
// After such a write has failed: whether it may have been kept all the same.
bool store_is_unsure(const Store *store);
// Copies a store, in use or not, to a new file.
bool store_backup(const char *path, const char *target, Buffer *error);

// Copies all of a store, which stays as it is, into another that has no players.
bool store_copy(const char *source, const char *target, Buffer *error);

// Any thread may call these two.
int64_t store_epoch(const Store *store);     // no other opening of this store has had it
const Key *store_secret(const Store *store); // made with the store, and never shown

// Accounts

typedef enum { CHOICE_NONE, CHOICE_OFF, CHOICE_ON } Choice;

// What a player has chosen. Zeroed is nothing.
typedef struct {
    char lang[16];
    uint8_t color, plain; // Choice
    bool watchable;
} Preferences;

// Each is empty if the account has none.
typedef struct {
    char password_hash[128];
    char key_hash[65];
} Secrets;

typedef struct {
    int64_t id;
    char name[STORE_NAME_SIZE];
    Secrets secrets;
    Preferences preferences;
    bool bot;            // it has made a token, and is ranked apart for good
    int64_t node, lease; // who may write its matches, and under what number
} Account;

typedef void CounterFn(void *context, const char *name, int64_t value);

// `key` is the name in the form in which names are unique.
StoreStatus store_find_account(Store *store, const char *key, Account *account);
StoreStatus store_read_account(Store *store, int64_t player, Account *account);
// The account keeps the id that its player has had as a guest. STORE_TAKEN also if its name looks
// like another's. It replaces what an earlier, unanswered try of the same guest's has left.
StoreStatus store_create_account(Store *store, const char *key, const Account *account);
// For an account just read: makes this node its holder. STORE_TAKEN while another that lives holds
// it, unless under the lease `released`.
StoreStatus store_claim_account(Store *store, Account *account, int64_t released);
// STORE_NOT_FOUND unless the secrets are still `former`, or the new ones already.
StoreStatus store_set_secrets(Store *store, const Account *account, const Secrets *former);
// Leaves the account with its secrets as given, and without tokens.
StoreStatus store_reset_account(Store *store, const Account *account);
StoreStatus store_delete_account(Store *store, int64_t player);
StoreStatus store_read_counters(Store *store, int64_t player, CounterFn *on_counter, void *context);

// Appends the ids of those whom the player ignores, oldest first.
StoreStatus store_read_ignored(Store *store, int64_t player, Buffer *ids);

typedef struct {
    int64_t number, made_at;
} StoredToken;

// Sets the token's number, and makes the account a bot's. STORE_TAKEN if it has `most` already.
StoreStatus store_add_token(Store *store, int64_t player, const char *hash, int most,
                            StoredToken *token);
StoreStatus store_check_token(Store *store, int64_t player, const char *hash);
StoreStatus store_read_tokens(Store *store, int64_t player, Buffer *tokens);
StoreStatus store_revoke_token(Store *store, int64_t player, int64_t number);

// Bans and mutes

typedef struct {
    char kind[8];
    char subject[256]; // a name's key, or an address
    int64_t ends_at;   // 0 for never
    char reason[256];
} Sanction;

StoreStatus store_impose(Store *store, const Sanction *sanction);
StoreStatus store_lift(Store *store, const Sanction *sanction);
// Appends each Sanction that is in force at that time.
StoreStatus store_read_sanctions(Store *store, int64_t now, Buffer *sanctions);

// Matches

typedef struct {
    int64_t match;
    int32_t seat;
    const char *game, *mode, *outcome;
    int64_t measure, ended_at;
    int64_t day;        // of a daily challenge, or 0
    const char *record; // NULL in a history
    bool hinted;
    bool shared;   // it has several seats; only for writing
    bool practice; // so it has room of its own in a history; only for writing
} FinishedMatch;

typedef void FinishedFn(void *context, const FinishedMatch *match);
// Called with a match's record, and then with each of its parts in order.
typedef void OpenMatchFn(void *context, int64_t match, bool is_part, const char *text);

// The player's open match with the next id above `after`.
StoreStatus store_read_open_match(Store *store, int64_t player, int64_t after, OpenMatchFn *on_text,
                                  void *context);
// Moves an open match to where only an operator looks.
StoreStatus store_set_aside(Store *store, int64_t match);
// Newest first, without their records.
StoreStatus store_read_history(Store *store, int64_t player, FinishedFn *on_match, void *context);
StoreStatus store_read_finished(Store *store, int64_t match, FinishedFn *on_match, void *context);

// Rooms, and guests who are kept over a restart. Only a server that is alone on its store has any.

enum { STORE_ROOMS_PLAYER = 0 }; // holds the open matches of rooms

// Appends each room's code and record, each with a NUL.
StoreStatus store_read_rooms(Store *store, Buffer *texts);
// Appends their ids.
StoreStatus store_read_guests(Store *store, Buffer *ids);
StoreStatus store_forget_guests(Store *store);

// Leaderboards

typedef struct {
    int64_t rank, score;
    char name[STORE_NAME_SIZE];
    bool provisional; // for the caller to fill
} Placing;

typedef struct {
    int64_t players;
    Placing own; // its rank is 0 for a player who is not on the board
    int32_t count;
    Placing best[10];
} Board;

typedef struct {
    const char *name;
    bool bots;
    int32_t skipped, count; // of its places
    int64_t player;
} BoardQuery;

StoreStatus store_read_board(Store *store, const BoardQuery *query, Board *board);

typedef struct {
    int64_t player;
    char board[48]; // the bots' twin of a board has a longer name that starts the same
    int64_t score, new_score;
} StoredScore;

// Appends all the StoredScore of the next few players whose ids are above `after`.
StoreStatus store_read_scores(Store *store, int64_t after, Buffer *scores);
// Gives each its `new_score`, unless its `score` has changed meanwhile.
StoreStatus store_replace_scores(Store *store, const Buffer *scores);
// The last day for which that has been done to all scores, or 0.
StoreStatus store_read_rescored_day(Store *store, int64_t *day);
StoreStatus store_set_rescored_day(Store *store, int64_t day);

// The daily challenge

typedef struct {
    int64_t day;
    const char *game;
    int64_t streak; // as of its start
    bool finished, won;
    int32_t measure;
} DailyAttempt;

typedef struct {
    bool won;
    int32_t measure;
    int64_t players;
} DailyResult;

// Calls back with the record of the day's match at its start, and then with its one part.
StoreStatus store_read_challenge(Store *store, int64_t day, const char *game, OpenMatchFn *on_text,
                                 void *context);
// Does nothing if that day has one.
StoreStatus store_add_challenge(Store *store, int64_t day, const char *game, const char *record,
                                const char *part);
// The player's last on or before that day.
StoreStatus store_read_attempt(Store *store, int64_t player, const char *game, int64_t day,
                               DailyAttempt *attempt);
// Appends a DailyResult for each result that somebody had. Once the day has `closed`, the attempts
// that are still open count as lost, with a measure of 0.
StoreStatus store_read_daily(Store *store, int64_t day, const char *game, bool closed,
                             Buffer *results);

// Batches. One is applied whole or not at all, and only once, so a batch whose fate is unknown
// can be sent again. Their numbers rise from 1 in each opening of the store.

typedef enum { STORE_ADD, STORE_KEEP_MAX, STORE_KEEP_MIN, STORE_SET } StoreMerge;

typedef struct {
    const char *name;
    StoreMerge merge;
    int64_t value;
    // Of a family of counters, whose names end in a number: those below `least_kept` are dropped.
    int64_t number, least_kept;
} CounterChange;

// On false, go straight to store_batch_end().
bool store_batch_begin(Store *store, int64_t number);
// The calls that follow are about this player, who has finished so many more matches besides
// practice. Skip them on STORE_NOT_FOUND, and on STORE_TAKEN: that lease has ended.
StoreStatus store_batch_player(Store *store, int64_t player, int64_t lease, int64_t finished);
void store_batch_read_counters(Store *store, CounterFn *on_counter, void *context);
// Whether it is stored as open, or as finished for that seat.
bool store_batch_has_match(Store *store, int64_t match, int32_t seat);
void store_batch_counter(Store *store, const CounterChange *change);
void store_batch_preferences(Store *store, const Preferences *preferences);
void store_batch_ignored(Store *store, const Buffer *ids);
void store_batch_score(Store *store, const char *board, int64_t score);
// Replaces the match's record, and adds a part: what happened up to `turn` since the last one.
void store_batch_open_match(Store *store, int64_t match, const char *record, int64_t turn,
                            const char *part);
void store_batch_part(Store *store, int64_t match, int64_t turn, const char *part);
void store_batch_close_match(Store *store, int64_t match);
// The replay of a match of several seats is stored once, before any of them, whose own records are
// empty.
bool store_batch_needs_replay(Store *store, int64_t match);
void store_batch_replay(Store *store, int64_t match, const char *record);
void store_batch_finished(Store *store, const FinishedMatch *match);
// At its start, and again when it has finished.
void store_batch_daily(Store *store, const DailyAttempt *attempt);
// In the place of store_batch_player(): the calls that follow are about that room, or that guest.
void store_batch_room(Store *store, const char *code, const char *record);
void store_batch_guest(Store *store, int64_t id);
void store_batch_close_room(Store *store, const char *code);
StoreStatus store_batch_end(Store *store);
