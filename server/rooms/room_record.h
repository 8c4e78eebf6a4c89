// A room as the store holds it, apart from its match.
#pragma once

#include "server/rooms/room.h"

// As text, since JSON's numbers would round it.
typedef struct {
    char text[24];
} StoredId;

typedef struct {
    StoredId id; // empty for a house bot
    char name[STORE_NAME_SIZE];
    bool registered, seated, missed_void;
    Strength strength;
    int32_t seat, bank_ms;
} MemberRecord;

typedef struct {
    char game[GAME_LONGEST_NAME + 1];
    Mode mode;
    bool private, from_queue;
    int32_t unrated, matches, house_bots, departed, departed_accounts;
    StoredId invited, match;
    int32_t member_count, seat_count, kicked_count;
    MemberRecord members[GAME_MOST_SEATS];
    StoredId seat_ids[GAME_MOST_SEATS], kicked[ROOM_MOST_KICKED];
} RoomRecord;

void room_record_write(Buffer *out, const Room *room);
// `options` gets the game's. False unless it is a room of a game and a mode that exist.
bool room_record_parse(const char *text, RoomRecord *record, GameScratch *options);
int64_t stored_id_value(StoredId id);
