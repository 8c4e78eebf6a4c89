// What one player has done since the last batch, as copies that the store's thread may read.
#pragma once

#include "server/runtime/runtime.h"

typedef struct Player Player;

// Zeroed is none.
typedef struct {
    Player *player; // the loop's
    int64_t id, lease;
    int32_t today;
    bool lost;       // the store has refused them: another node has the player
    Buffer counters; // CounterChange
    Buffer scores;   // ScoreChange
    Buffer open;     // Match *
    Buffer closed;   // int64_t: matches that the store holds as open
    Buffer finished; // Match *
    Buffer daily;    // DailyAttempt
    Buffer ignored;  // int64_t: the whole list
    Preferences preferences;
    bool has_preferences, has_ignored;
    bool refreshes;   // somebody else has written the player's counters, so they are read back
    Counters *stored; // as they are after the batch
    size_t bytes, practice_count; // in `finished`
} Changes;

// The match has just ended. While the store fails, only so many replays can wait.
void changes_add_finished(Player *player, const Match *match);
// For a guest these two do nothing.
void changes_add_preferences(Player *player);
void changes_add_ignored(Player *player);
// Takes all that the player has pending. Of a `spread_over_batches` one it takes about so many
// bytes, and leaves it so if more may be left.
enum { CHANGES_SPREAD_BYTES = 256 << 10 };
Changes changes_take(Player *player);
// Part of a batch, on the store's thread.
void changes_write(Changes *changes, Store *store);
// The same, once the store has been told whose they are.
void changes_write_contents(const Changes *changes, Store *store);
// After the batch, likewise.
StoreStatus changes_read_back(Changes *changes, Store *store);
// On the loop: the player's counters become those that were read back, and what it has done since.
void changes_take_read_back(Changes *changes);
void changes_fini(Changes *changes, MemoryBudget *memory);
