// Somebody who plays. A guest ends with its session. A registered player stays in memory until it
// has no session and the store has all that it did.
#pragma once

#include "server/players/changes.h"
#include "server/players/reconnect_grace.h"
#include "server/players/saver.h"

enum { PLAYER_MOST_IGNORED = 100 };

typedef struct Players Players;

typedef struct Registration {
    Player *player;
    int64_t lease;
    char *name, *key; // the key has no letter case
    Counters saved;   // as of the last batch made
    Changes pending;  // what cannot be worked out when the next batch is made
    Link dirty;
    int64_t last_batch;   // that holds something of this player's
    int64_t refreshed_in; // the last batch after which its counters were read back
    bool refreshing;      // they will be after the batch in flight
    size_t unbatched_bytes;
    Preferences preferences;
    bool spread_over_batches; // it has just registered with more than one batch should take
    bool bot;
    UT_hash_handle hh;
} Registration;

struct Player {
    Players *players;
    int64_t id; // given to the guest, and kept by its account for good, on every node
    struct Session *session;
    Registration *registration;   // NULL for a guest
    struct Place *place;          // in a room, in a queue or as a follower
    struct ReconnectGrace *grace; // if it holds a ticket
    struct Channel *followers;    // NULL until it has one
    Buffer ignored;               // int64_t: ids
    bool watchable;
    bool is_proxy; // for a player on another node
    bool listed;   // it can be found; not so a proxy, or one deleted or lost to another node
    uint8_t practice_kept;    // in `finished`
    int32_t earliest_daily;   // no open daily challenge is older; 0 if there is none
    uint32_t awaited_results; // of races that it has finished and left
    uint16_t badges_as_of;    // the count of reloads
    Counters counters;
    BadgeSet badges;
    Charge charge;
    // For player_matches.c.
    Match *current;     // one of its own; NULL means that of its room, if there is one
    List matches;       // unfinished, oldest first
    List finished;      // the last few, so that a late move is told that the game is over
    size_t match_bytes; // of the two lists
    UT_hash_handle hh;
};

// What the parts above must hear of.
typedef struct {
    void (*evicted)(Player *player);    // for its memory
    void (*lease_lost)(Player *player); // the store has refused its changes
    // A batch has changed the counters of these accounts (int64_t), which others may have in
    // memory.
    void (*written_for_others)(Players *players, Span ids);
    void (*add_parts)(Players *players);   // see saver_expect_parts()
    void (*batch_ended)(Players *players); // written or not
} PlayerHooks;

// All players in memory. Set the first two, and leave the rest zeroed.
struct Players {
    Runtime *runtime;
    const PlayerHooks *hooks;
    Player *by_id;
    Registration *by_name;
    List loading; // logins that read an account just now
    Saver saver;
    Disconnected disconnected;
    Buffer earlier_epochs; // int64_t: of the guests who were kept over a restart
    int64_t guests_made, matches_started;
    int node_slot, node_slots; // if there are several nodes
    size_t open_matches;       // solo ones
};

Player *player_create_guest(Players *players);
// One who was kept over a restart.
Player *player_restore_guest(Players *players, int64_t id);
// For an account, or with an empty name for a guest on another node.
Player *player_create(Players *players, const Account *account, bool is_proxy);
// Destroys the player unless a session, a place, a ticket, a race or the saver still needs it.
void player_release(Player *player);
// A guest's counters and matches go to the store with the next batch.
void player_register(Player *player, const Account *account);
// No login or search finds it any more.
void player_unlist(Player *player);
// After its matches or its place have changed.
void player_count_memory(Player *player);

// Each gives NULL unless the player is in memory. It may have no session.
Player *player_find(const Players *players, int64_t id);
Player *player_find_account(const Players *players, int64_t id);
Player *player_find_named(const Players *players, const char *text);

typedef struct {
    char text[STORE_NAME_SIZE];
} ShownName;

// A guest is `guest-N`.
ShownName player_shown_name(const Player *player);
// Of the run of a server in which it first came.
int64_t player_epoch(const Player *player);
// Empty for a guest.
const char *player_name(const Player *player);
// Its place in `ignored`, or NULL.
int64_t *player_find_ignored(const Player *player, int64_t id);
// Returns whether that player is ignored now.
bool player_toggle_ignored(Player *player, int64_t id);

static inline bool player_is_bot(const Player *player)
{
    return player->registration && player->registration->bot;
}
