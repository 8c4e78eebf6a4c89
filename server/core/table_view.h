// What one seat, or a spectator, is shown of a room's match.
#pragma once

#include "server/core/play.h"
#include "server/core/room.h"

typedef struct {
    int32_t seat, measure, clock_ms;
    const char *name;
    Status status;
    bool bot, away, awaited, own;
    Value score;
} SeatView;

typedef struct {
    const char *room;
    int32_t seat, clock_ms, clock_seconds, seat_count;
    bool rated, over;
    SeatView seats[GAME_MOST_SEATS];
} Seating;

// It points into itself: fill it where it stands.
typedef struct {
    Moved moved;
    GameScratch view;
    Seating seating;
    const char *names[GAME_MOST_SEATS];
    Buffer events;
} TableView;

extern const Message table_seating;

// With the events from `offset` on.
void table_view_init(TableView *shown, const Room *room, int seat, size_t offset);
void table_view_fini(TableView *shown);
