// A player's one place among others: in a room, in a queue, or as a follower. A place on another
// node is one more kind, so that the code which leaves or comes back need not know where it is.
#pragma once

#include "server/players/player.h"

enum { ROOM_CODE_SIZE = 9 };

typedef enum { ROLE_NONE, ROLE_PLAYER, ROLE_SPECTATOR, ROLE_QUEUED, ROLE_FOLLOWER } Role;

// Zeroed is no place.
typedef struct {
    Role role;
    char room[ROOM_CODE_SIZE]; // empty in the queue, or when following a player
    int32_t game;              // of the room or the queue
    bool private, playing;
    bool seated;   // in the running match
    bool finished; // its own part of that match, so it may go and keep the result
    MatchName match;
} PlaceView;

typedef struct Place Place;
struct Command;

// All but the first two are optional.
typedef struct {
    PlaceView (*view)(const Place *place);
    void (*leave)(Place *place);      // calls place_release(), and frees it
    void (*disconnect)(Place *place); // its session has gone; without this hook it leaves
    void (*catch_up)(Place *place);   // delivers what it has yet to hear, which may end it
    void (*update)(Place *place);     // its player's name or ignore list has changed
    size_t (*memory)(const Place *place);
    // Of one on another node: runs a command there, and answers it.
    void (*forward)(Place *place, const struct Command *command, const void *request);
} PlaceKind;

// The first member of its own struct.
struct Place {
    const PlaceKind *kind;
    Player *player;
};

// The player, which has no place, takes this one, even from another. That one is not released.
void place_take(Place *place, Player *player);
// This may destroy its player.
void place_release(Place *place);

// Each of these does nothing for a player without a place, but the second releases that player.
void place_leave(Player *player);
void place_disconnect(Player *player);
void place_catch_up(Player *player);
void place_update(Player *player);
PlaceView place_view(const Player *player);

// Whether leaving would lose it a match.
bool place_is_binding(const Player *player);
// The game in which a typed line would be a move, or -1.
int place_game_in_play(const Player *player);
// Whether it plays or watches a running match, and so has a board to look at.
bool place_has_board(const Player *player);
