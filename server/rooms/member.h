// A player, a house bot or a spectator in a room.
#pragma once

#include "server/rooms/room.h"

struct Member {
    Place place; // a house bot's has no player
    Room *room;
    bool spectator;
    Link link;                 // of a player or a house bot
    Subscription subscription; // of a spectator
    int matches_seen;          // likewise
    Strength strength;
    int seat;   // in the room's match, or NO_SEAT
    bool ready; // for the next match
    bool was_away;
    bool missed_void; // a restart has voided its match, and it has not been told
    bool leaving;
    bool due; // a house bot whose pause is over
    Deadline clock;
    bool clock_runs; // a person's
    uint64_t awaited_since;
    uint64_t bank_ms; // as of then
    char name[STORE_NAME_SIZE];
    char *key; // in `members`, or NULL
    UT_hash_handle hh;
};

// The player must have no place.
void member_add(Room *room, Player *player, bool spectator);
Member *member_add_bot(Room *room, Strength strength);
// Without a word. `player` is NULL for a house bot.
Member *member_restore(Room *room, Player *player, const char *name);
// NULL unless the player is in a room of this node.
Member *member_of(const Player *player);
// A person in any room of this node, whether connected or not.
Member *member_find(const Sessions *sessions, const char *name);

// NULL for a bot, or a player who is away.
static inline Session *member_session(const Member *member)
{
    return member->place.player ? member->place.player->session : NULL;
}

// Whether it has a seat whose outcome is open.
static inline bool member_is_seated(const Member *member)
{
    return member->seat != NO_SEAT && member->room->seated[member->seat] == member;
}

// The session has just taken its player over, here or on another node. It gets any place that a
// proxy has kept for it, and all but `except` are told. NULL if it is in no room here.
Member *member_rejoin(Session *session, const Session *except);
// Loses a running match, unless it has finished its part, and frees it. A room closes behind its
// last person.
void member_leave(Member *member);
// Frees it without a word.
void member_destroy(Member *member);
// After anybody has gone or a match has ended: lets go of players who are away and have nothing to
// come back to, and then closes the room or starts its match if that is due.
void members_review(Room *room);
// A DeliverFn for spectators.
void member_deliver(Subscription *subscription, Broadcast *broadcast);
