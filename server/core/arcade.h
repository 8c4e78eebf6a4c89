// The whole world of one server. It does no I/O, and one thread owns it and all that it holds.
#pragma once

#include "common/deadline.h"
#include "server/core/content.h"
#include "server/core/counters.h"
#include "server/core/job.h"
#include "server/core/saver.h"
#include "server/store/store.h"

typedef struct Session Session;
typedef struct Player Player;

enum {
    ARCADE_MOST_MATCHES = 256, // unfinished, for one player
    ARCADE_MOST_HASHES = 128,  // queued or running
};

typedef struct Arcade {
    // Borrowed, and set by the creator.
    Host host;
    Store *store;
    const Content *content;
    const Language *language;
    uint64_t turn_ms; // the clock of a turn in a room

    Deadlines deadlines;
    List woken; // Sessions with something for the host to do
    List sessions;
    List holding;                       // Holds
    List awaiting_save;                 // Tasks
    struct Registration *registrations; // of the players in memory, by id
    Saver saver;
    KeySource keys;
    struct Room *rooms; // by code
    List queues[GAME_MOST];
    Sample house_samples[GAME_MOST][STRENGTHS]; // for the arena, measured on first need
    uint64_t lobby_spent_until;
    int64_t last_match, last_guest;
    size_t jobs, hashes;
    bool stopping;
    Buffer typed, rendered, pushed; // scratch
} Arcade;

void arcade_init(Arcade *arcade);
// Tells every session and closes it. Keep hosting until arcade_is_idle().
void arcade_stop(Arcade *arcade);
bool arcade_is_idle(const Arcade *arcade);
void arcade_fini(Arcade *arcade);

enum { SECONDS_A_DAY = 24 * 60 * 60 };

int64_t arcade_time(const Arcade *arcade);
// Days since 1970, in UTC.
int32_t arcade_today(const Arcade *arcade);

// `job->done` must call arcade_job_done().
void arcade_submit(Arcade *arcade, Lane lane, Job *job);
void arcade_job_done(Arcade *arcade, Lane lane);
