// What one seat, or a spectator, is shown of a room's match.
#pragma once

#include "server/rooms/match_update.h"
#include "server/rooms/room.h"

typedef struct {
    int32_t seat, measure, clock_ms, bank_ms;
    const char *name;
    Status status;
    bool bot, away, awaited, own;
    Value score;
} SeatView;

typedef struct {
    const char *room;
    int32_t seat, clock_ms, clock_seconds, bank_ms, seat_count;
    Unrated unrated;
    bool rated, over, finished, bank_is_low;
    SeatView seats[GAME_MOST_SEATS];
} Seating;

// It points into itself: fill it where it stands.
typedef struct {
    Moved moved;
    GameScratch view;
    Seating seating;
    const char *names[GAME_MOST_SEATS];
    Buffer events;
} RoomMatchView;

extern const Message room_seating;

// With the events from `offset` on.
void room_match_view_init(RoomMatchView *shown, const Room *room, int seat, size_t offset);
void room_match_view_fini(RoomMatchView *shown);
