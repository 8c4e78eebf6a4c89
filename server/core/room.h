// Rooms and who is in them. table.c plays their matches.
#pragma once

#include <uthash.h>

#include "server/core/session.h"

enum {
    ROOM_PUBLIC_CODE = 4,  // characters
    ROOM_PRIVATE_CODE = 8, // too many to guess
    ROOM_CODE_SIZE = ROOM_PRIVATE_CODE + 1,
    ROOM_IDLE_MS = 15 * 60 * 1000,
    ROOM_LONGEST_MATCH_MS = 3 * 60 * 60 * 1000
};

typedef struct Room Room;

typedef enum { ROLE_PLAYER, ROLE_SPECTATOR, ROLE_QUEUED, ROLE_FOLLOWER } Role;

// A player's one place in company, or a house bot's seat.
typedef struct Member {
    Link link;
    List *list; // that a PLAYER or a QUEUED one is in
    Subscription subscription;
    Channel *channel; // that a SPECTATOR or a FOLLOWER is in
    Role role;
    Arcade *arcade;
    Room *room;     // of a PLAYER or a SPECTATOR
    Player *player; // NULL for a house bot
    Strength strength;
    int seat;   // in the room's match, or NO_SEAT
    bool ready; // for a rematch
    bool leaving;
    bool due;         // a house bot whose pause is over
    int matches_seen; // by a SPECTATOR
    bool offered;     // a house bot, in the queue
    int game;         // that a QUEUED one waits for
    uint64_t since;
    Deadline clock;
    char name[84];
} Member;

struct Room {
    char code[ROOM_CODE_SIZE];
    Arcade *arcade;
    int game;
    const SharedMode *rules;
    bool private, rated;
    int64_t invited;         // the number of the player who was challenged, or 0
    List players;            // the first person among them is the host
    Channel spectators;      // some may still be in it for a moment after the room has closed
    struct Thought *thought; // of one house bot at a time
    Buffer kicked;           // int64_t: players' numbers
    int matches;
    int house_bots;                  // ever, to number them
    Match *match;                    // running, or the last
    Member *seated[GAME_MOST_SEATS]; // NULL once a seat's outcome is settled
    Deadline expiry;
    Link listing;
    List *listed_in; // NULL while it is private
    UT_hash_handle hh;
    int64_t options[];
};

typedef struct {
    const char *name;
    bool host, bot, ready;
} MemberView;

typedef struct RoomView {
    const char *room, *game;
    Mode mode;
    bool private, playing;
    int32_t seats, spectators, player_count;
    MemberView players[GAME_MOST_SEATS];
    Value options;
    // Of a push: what has changed, and for whom.
    const char *change, *name;
} RoomView;

extern const Message room_reply, room_push, room_listed, push_room_closed;

bool room_can_open(const Arcade *arcade);
// Follow it with room_add().
Room *room_create(Arcade *arcade, int game, const SharedMode *rules, const void *options,
                  bool private);
Room *room_find(const Arcade *arcade, const char *code);
// The node that a room of that code would be on: its first character tells.
int64_t room_node(const Arcade *arcade, const char *code);
void room_tell_closed(Session *session, const char *code, const char *reason, bool voided);
// Voids any running match, tells everybody why, and frees the room.
void room_close(Room *room, const char *reason);
void room_add(Room *room, Player *player, Role role);
void room_add_bot(Room *room, Strength strength);
Member *room_host(const Room *room);
bool room_is_playing(const Room *room);
RoomView room_view(const Room *room);
// `speaker` is as in a Broadcast.
void room_tell_players(const Room *room, Value value, int64_t speaker, const Session *except);
void room_tell_spectators(Room *room, Value value, int64_t speaker);
// Tells all but `except`, which may be NULL.
void room_announce(Room *room, const char *change, const char *name, const Session *except);
// Somebody has done something, so the room's time starts again, and it is listed as it now is.
void room_stir(Room *room);

Member *member_create(Arcade *arcade, Player *player, Role role, List *list);
Member *member_subscribe(Player *player, Role role, Channel *channel);
// Two DeliverFns; the second is for a closing message.
void member_deliver(Subscription *subscription, Broadcast *broadcast);
void member_deliver_last(Subscription *subscription, Broadcast *broadcast);
// Before its player's request. It may be NULL, and may be gone afterwards.
static inline void member_catch_up(Member *member)
{
    if (member && member->channel)
        channel_catch_up(member->channel, &member->subscription);
}
// Leaves whatever it is in, losing a running match, and frees it. A room closes behind its last
// person.
void member_leave(Member *member);
// Its former player is left for the caller to release.
void member_hand_over(Member *member, Player *player);
// NULL for a bot, or a player who is away.
Session *member_session(const Member *member);
// The player's session has gone. In a running match a registered player's seat waits, and
// a finished racer's result stands. One who lingers keeps any place in a room.
void member_disconnect(Member *member);
