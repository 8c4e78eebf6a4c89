// Somebody who plays: counters and matches. A guest ends with its session. A registered player
// stays in memory until it has no session and the store has all that it did.
#pragma once

#include <uthash.h>

#include "server/core/changes.h"

enum { PLAYER_MOST_IGNORED = 100 };

typedef struct Registration {
    int64_t id, tenure;
    char *name, *key; // the key has no letter case
    Counters saved;   // as of the last batch made
    Changes pending;  // what cannot be worked out when the next batch is made
    Link dirty;
    int64_t last_batch; // that holds something of this player's
    size_t unbatched_bytes;
    Preferences preferences;
    bool gradual; // it has just registered with more than one batch should take
    bool bot;
    bool disowned; // deleted, lost to another node or a stand-in's, so no login comes back to it
    UT_hash_handle hh;
    Player *player;
} Registration;

struct Player {
    Arcade *arcade;
    Session *session;
    Registration *registration; // NULL for a guest
    int64_t number;             // its account's id if it came from the store, else negative
    struct Member *member;      // its place in company
    struct Linger *linger;      // if it holds a ticket
    Channel *followers;         // NULL until it has one
    Buffer ignored;             // int64_t: numbers
    bool watchable, stands_in;
    uint16_t badges_as_of; // the arcade's count of reloads
    Player *namesake;      // the next in its bucket of names
    int64_t current;       // the match that it was in when its session went
    Counters counters;
    BadgeSet badges;
    Charge charge;
    size_t match_bytes; // of the two lists
    List matches;       // unfinished, oldest first
    List finished;      // the last few, so that a late move is told that the game is over
};

Player *player_create(Arcade *arcade);
void player_destroy(Player *player);
// Destroys the player unless a session, a room, a ticket or the saver still needs it.
void player_release(Player *player);

// A guest's counters and matches go to the store with the next batch.
void player_register(Player *player, const Account *account);
void player_disown(Player *player);
// For one who is on another node. A guest's account has the id 0.
Player *player_create_stand_in(Arcade *arcade, int64_t number, const Account *account,
                               const char *counters);
// The stand-in of that name, if it has a place.
Player *player_find_stand_in(Arcade *arcade, const char *name);
// What its stand-in has counted, and has saved already.
void player_take_changes(Player *player, const char *changes, bool stored);
// Takes a finished match that has been counted already.
void player_remember(Player *player, Match *match);
// Takes an unfinished match.
void player_add_match(Player *player, Match *match);
// After its place in a room has changed, or that room's match has grown.
void player_count_memory(Player *player);
// Whether it may take more memory, if need be by forgetting finished matches.
bool player_has_memory(Player *player, Refusal *refusal);
// Its place in `ignored`, or NULL.
int64_t *player_find_ignored(const Player *player, int64_t number);

// A registered player, if it is in memory.
Player *player_find(const Arcade *arcade, int64_t id);
Player *player_find_guest(Arcade *arcade, int64_t number);
// Empty for a guest.
const char *player_name(const Player *player);

typedef struct {
    char text[84];
} ShownName;

// A guest is `guest-N`.
ShownName player_shown_name(const Player *player);
// It may be away.
Player *player_find_named(Arcade *arcade, const char *name);
Player *player_find_online(Arcade *arcade, const char *text);

static inline bool player_is_bot(const Player *player)
{
    return player->registration && player->registration->bot;
}

// Takes its copy of a shared match, and counts it. Returns the badges just earned.
BadgeSet player_keep(Player *player, Match *keepsake);
// Fills in the plan's id and data. Follow it with player_played().
Match *player_start_match(Player *player, MatchPlan *plan);
// Counts the events that the match has added from `offset` on. Returns the badges just earned.
BadgeSet player_played(Player *player, Match *match, size_t offset);
Match *player_find_match(const Player *player, int64_t id);
// The match of that name, or without a name the last that ended.
Match *player_recall_match(const Player *player, const char *name);
// The unfinished match of that game that was started last.
Match *player_latest_match(const Player *player, int game);
