// A player's place in company, wherever its room lives.
#pragma once

#include "server/core/room.h"

// Zeroed is none.
typedef struct {
    bool taken;
    Role role;
    char room[ROOM_CODE_SIZE]; // empty in the queue, or when following a player
    int32_t game;              // of the room or the queue
    bool private, playing;
    bool seated; // in the running match
    MatchName match;
} Place;

extern const Message place_part;

Place place_of(const Session *session);
// The game whose moves the session's lines are just now, or -1.
int place_game_in_play(const Session *session);
// Whether it plays or watches a running match, and so has a board to look at.
bool place_has_board(const Session *session);
// Of the lobby's chat.
bool place_is_in_room(const Session *session);
