// The letters of a visit: a player stays on its own node, and a stand-in holds its place on the
// room's. away.c is the player's side, and stand_in.c the room's.
#pragma once

#include "server/core/place.h"
#include "server/core/player.h"

typedef struct {
    int64_t number;
} Ignored;

// Begins a visit, or says what has changed about its player.
typedef struct {
    int64_t visit, number, account;
    const char *name, *counters, *lang;
    bool begins, bot, color;
    int32_t audience, layout, width, ignored_count;
    Ignored ignored[PLAYER_MOST_IGNORED];
} Arrival;

typedef enum {
    ERRAND_COMMAND, // `text` is its name, and its request is enclosed
    ERRAND_TYPED,   // `text` is a move as a person typed it
    ERRAND_RETURN,  // to the place that the player has there
    ERRAND_PAIR,    // with a rival who waits there for the game `text`
} ErrandKind;

typedef struct {
    int64_t visit;
    ErrandKind kind;
    const char *text;
    bool with_text;
    int64_t waited_ms;
} Errand;

typedef struct {
    int64_t visit;
    bool leaves, lingers; // with neither, it is a disconnect
} Departure;

// A match that the player has finished comes with it.
typedef struct {
    int64_t visit;
    const char *output, *changes;
    Place place;
    int32_t seat;        // in that match
    int32_t throttle_ms; // that the errand has earned
    bool stored;         // not if the stand-in is a guest, whose player may have registered since
    bool partial;        // `output` goes on in the next report, and the rest says nothing
    bool done;           // the errand is answered
    bool over;
} VisitReport;
