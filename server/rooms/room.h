// A room, and what is said in it. member.h has those who are in it, and room_match.h its match.
#pragma once

#include "server/session/session.h"

enum {
    ROOM_PUBLIC_CODE = 4,                   // characters
    ROOM_PRIVATE_CODE = ROOM_CODE_SIZE - 1, // too many to guess
    ROOM_MOST_KICKED = 64,
    ROOM_RETURN_MS = 8 * 60 * 1000, // for the first person to come back after a restart
    ROOM_GRACE_MS = 60 * 1000,      // and then for the others, before their clocks run
    ROOM_IDLE_MS = 15 * 60 * 1000,
    ROOM_LONGEST_MATCH_MS = 3 * 60 * 60 * 1000
};

typedef struct Room Room;
typedef struct Member Member;

// All rooms of this node. Zeroed is none.
typedef struct Rooms {
    Room *by_code;
    List public_rooms[2]; // waiting, and playing
    Member *members;      // by name
    bool are_stored;      // so they outlive a restart
    List unsaved;         // with changes that are in no batch yet
} Rooms;

// Why a match from the queue is not rated.
typedef enum {
    UNRATED_NONE,
    UNRATED_GUEST,
    UNRATED_PAIR_LIMIT,
    UNRATED_EARLY_EXIT,
    UNRATED_NO_WINNER
} Unrated;

struct Room {
    char code[ROOM_CODE_SIZE];
    Sessions *sessions;
    int game;
    const ModeRules *rules;
    bool private;
    bool from_queue; // its match
    Unrated unrated;
    int64_t invited;        // the id of the player who was challenged, or 0
    List players;           // the first connected person among them is the host
    Channel spectators;     // some may still be in it for a moment after the room has closed
    struct BotJob *bot_job; // of one house bot at a time
    Buffer kicked;          // int64_t: players' ids
    int matches;
    int house_bots;                    // ever, to number them
    Match *match;                      // running, or the last
    Member *seated[GAME_MOST_SEATS];   // NULL once a seat's outcome is settled, or it has departed
    int64_t seat_ids[GAME_MOST_SEATS]; // of the persons who began the match
    unsigned departed,
        departed_accounts; // a bit for each seat; the second for those that were registered
    Charge charge;         // its memory, while only house bots play on in it
    Link unsaved;
    bool is_stored;        // or on its way there
    int64_t stored_match;  // the id of the one that the store has, or 0
    uint64_t paused_until; // no person's clock runs before; DEADLINE_NEVER until one is back from a
                           // restart
    Deadline expiry;
    Link listing;
    List *listed_in; // NULL while it is private
    UT_hash_handle hh;
    int64_t options[];
};

typedef struct {
    const char *name;
    bool host, bot, ready, away;
} MemberView;

typedef struct RoomView {
    const char *room, *game;
    Mode mode;
    bool private, playing;
    int32_t seats, spectators, player_count;
    MemberView players[GAME_MOST_SEATS];
    Value options;
    // Of a push: what has changed, and for whom.
    const char *change, *name, *former_name;
} RoomView;

extern const Message refusal_not_in_room, room_reply, room_push, room_listed, push_room_closed;

static inline Rooms *rooms_of(const Sessions *sessions)
{
    return sessions->services.rooms;
}

static inline bool room_is_playing(const Room *room)
{
    return room->match && room->match->status == STATUS_PLAYING;
}

static inline bool room_is_rated(const Room *room)
{
    return room->from_queue && !room->unrated;
}

bool room_can_open(const Sessions *sessions);
// With the player in it, who must have no place. Without `options` it has the usual ones.
Room *room_create(Session *host, int game, const ModeRules *rules, const void *options,
                  bool private);
// Without anybody in it, and with zeroed options.
Room *room_create_empty(Sessions *sessions, const char *code, int game, const ModeRules *rules);
Room *room_find(const Sessions *sessions, const char *code);
// The node that a room of that code would be on: its first character tells.
int64_t room_node(const Sessions *sessions, const char *code);
void room_tell_closed(Session *session, const char *code, const char *reason, bool voided);
// Voids any running match, tells everybody why, and frees the room.
void room_close(Room *room, const char *reason);
void rooms_close_all(Rooms *rooms);
// At a stop: the same, but those that can be taken up again stay in the store.
void rooms_suspend_all(Rooms *rooms);

// NULL if no person is left in it.
Member *room_host(const Room *room);
RoomView room_view(const Room *room);
// `speaker` is as in a Broadcast.
void room_tell_players(const Room *room, Value value, int64_t speaker, const Session *except);
void room_tell_spectators(Room *room, Value value, int64_t speaker);
// Tells all but `except`, which may be NULL.
void room_announce(Room *room, const char *change, const char *name, const Session *except);
void room_announce_rename(Room *room, const char *former_name, const char *name);
// Somebody has done something, so the room's time starts again, and it is listed as it now is.
void room_touch(Room *room);
