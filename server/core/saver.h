// Sends what registered players have done to the store, in numbered batches, one in flight.
#pragma once

#include "common/deadline.h"
#include "common/list.h"

struct Arcade;
struct Player;

typedef struct {
    List dirty;          // Registrations with changes that are in no batch yet
    struct Batch *batch; // in flight, or waiting for another try
    int64_t committed;   // the number of the last batch on disk
    bool in_flight, failing, failure_logged, gave_up;
    Deadline deadline;
} Saver;

// The player has changed. For a guest this does nothing.
void saver_touch(struct Player *player);
// Sends the next batch as soon as the loop turns.
void saver_hurry(struct Arcade *arcade);
// Logs it, once until the store has worked again.
void saver_note_failure(Saver *saver, const char *error);
bool saver_needs(const Saver *saver, const struct Player *player);
bool saver_is_idle(const Saver *saver);
void saver_fini(struct Arcade *arcade);
