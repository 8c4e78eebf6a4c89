// The whole world of one server. It does no I/O, and one thread owns it and all that it holds.
#pragma once

#include "common/deadline.h"
#include "server/core/channel.h"
#include "server/core/content.h"
#include "server/core/counters.h"
#include "server/core/job.h"
#include "server/core/ledger.h"
#include "server/core/limits.h"
#include "server/core/memory_budget.h"
#include "server/core/meter.h"
#include "server/core/saver.h"
#include "server/store/store.h"

typedef struct Session Session;
typedef struct Player Player;

enum { ARCADE_NAME_BUCKETS = 8192 };

typedef struct Arcade {
    // Borrowed, and set by the creator.
    Host host;
    Store *store;
    const Content *content;
    const Language *language;
    Limits limits;

    Deadlines deadlines;
    List woken;               // Sessions with something for the host to do
    List sessions, backstage; // of players, and of those who are not seen
    Player *by_name[ARCADE_NAME_BUCKETS];
    Channel everybody; // `sessions`
    List busy_channels;
    MemoryBudget memory;
    List lingering[MEMORY_BUDGET_MAGNITUDES]; // Lingers, by the magnitude of their bytes
    size_t lingering_bytes;
    uint64_t pushes;      // ever
    uint64_t throttle_ms; // that the present request has earned
    Meter meter;
    Ledger ledger;
    Buffer sanctions;  // Sanction
    Content *reloaded; // owned: `content`, unless that is still the creator's
    uint16_t reloads;
    List holding;       // Holds
    List awaiting_save; // Tasks
    List awaiting_hash; // Tasks
    List admissions;
    struct Registration *registrations; // of the players in memory, by id
    Saver saver;
    KeySource keys;
    struct Room *rooms;   // by code
    List public_rooms[2]; // waiting, and playing
    List queues[GAME_MOST];
    Sample house_samples[GAME_MOST][STRENGTHS]; // for the arena, measured on first need
    Allowance lobby_chat;
    int64_t opened_at, last_match, last_guest;
    size_t jobs[LANES];  // waiting or running
    size_t open_matches; // solo ones, in memory
    bool stopping;

    struct Cluster *cluster; // NULL on a store that cannot be shared
    Deadline next_round;
    List inquiries;
    struct Away *aways;   // by id
    struct Visit *visits; // by node and id
    int64_t last_correspondence;

    Buffer typed, rendered, pushed; // scratch
} Arcade;

// On false `error` says why, and the arcade must be stopped as usual.
bool arcade_init(Arcade *arcade, Buffer *error);
// Tells every session and closes it. Keep hosting until arcade_is_idle().
void arcade_stop(Arcade *arcade);
bool arcade_is_idle(const Arcade *arcade);
void arcade_fini(Arcade *arcade);

// Delivers a little of what channels hold, and calls `serve` for each session that is woken now.
// One that wakes again waits for the next call.
void arcade_serve_woken(Arcade *arcade, void (*serve)(Session *session));

static inline bool arcade_has_woken(const Arcade *arcade)
{
    return arcade->woken.count || arcade->busy_channels.count;
}

enum { SECONDS_A_DAY = 24 * 60 * 60 };

int64_t arcade_time(const Arcade *arcade);
// Days since 1970, in UTC.
int32_t arcade_today(const Arcade *arcade);

static inline uint64_t arcade_nanoseconds(const Arcade *arcade)
{
    return arcade->host.nanoseconds(arcade->host.context);
}
