// Sends what registered players have done to the store, in numbered batches, one in flight. A batch
// is a snapshot: a match's position and the counters that it earned always travel together.
#pragma once

#include "common/deadline.h"
#include "common/list.h"
#include "server/players/rated_result.h"

struct Players;
struct Player;

// Something besides players' changes that a batch writes. The first member of its own struct.
typedef struct BatchPart {
    Link link;
    void (*write)(struct BatchPart *part, Store *store); // on the store's thread, perhaps again
    void (*destroy)(struct BatchPart *part);
} BatchPart;

typedef struct {
    List dirty;   // Registrations with changes that are in no batch yet
    Buffer rated; // RatedResult, likewise
    List parts;   // BatchPart, likewise
    bool expects_parts;
    struct Batch *batch; // in flight, or waiting for another try
    int64_t committed;   // the number of the last batch on disk

    size_t unbatched_bytes;
    bool in_flight, hurried, failing, failure_logged, gave_up;
    Deadline deadline;
} Saver;

// The player has changed. For a guest this does nothing.
void saver_touch(struct Player *player);
void saver_add_part(struct Players *players, BatchPart *part);
// There will be a next batch, and the hook `add_parts` will be called as it is made.
void saver_expect_parts(struct Players *players);
// Both players' ratings change in the next batch, wherever they are.
void saver_add_rated(struct Players *players, const RatedResult *result);
// Somebody else has changed the player's stored counters, which the next batch reads back.
void saver_refresh(struct Player *player);
// Whether its counters in memory lag behind the store, and will catch up soon.
bool saver_is_refreshing(const struct Player *player);
// Those changes will be about so much to write.
void saver_add_bytes(struct Player *player, size_t bytes);
// Whether the next batch is large, and the player has a large share in it.
bool saver_is_flooded_by(const struct Player *player);
// Somebody waits for this player's changes, so they go as soon as they can. Returns the batch that
// will hold the last of them, or 0 if all are on disk.
int64_t saver_await(const struct Player *player);
void saver_hurry(struct Players *players);
// Logs it, once until the store has worked again.
void saver_note_failure(Saver *saver, const char *error);
bool saver_needs(const struct Player *player);
bool saver_is_idle(const Saver *saver);
// Releases the players whose changes were never saved.
void saver_fini(struct Players *players);
