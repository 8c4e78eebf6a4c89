#include "server/rooms/room_saver.h"

#include "server/match/record.h"
#include "server/rooms/member.h"
#include "server/rooms/room_record.h"

typedef struct {
    BatchPart part;
    char code[ROOM_CODE_SIZE];
    Buffer record;        // empty if the room has closed
    int64_t former_match; // to remove, or 0
    Match *match;         // whole, or with only its new moves; or NULL
    bool is_whole;
    int64_t part_number;
} RoomChange;

static void write_match(const RoomChange *change, Store *store)
{
    Buffer position = {0}, part = {0};
    record_write_part(&part, change->match);
    if (change->is_whole) {
        record_write_position(&position, change->match);
        store_batch_open_match(store, change->match->id, buffer_string(&position), 0,
                               buffer_string(&part));
    } else {
        store_batch_part(store, change->match->id, change->part_number, buffer_string(&part));
    }
    buffer_fini(&position);
    buffer_fini(&part);
}

static void write_change(BatchPart *part, Store *store)
{
    RoomChange *change = (RoomChange *)part;
    if (change->former_match)
        store_batch_close_match(store, change->former_match);
    if (change->record.length)
        store_batch_room(store, change->code, buffer_string(&change->record));
    else
        store_batch_close_room(store, change->code);
    if (change->match)
        write_match(change, store);
}

static void destroy(BatchPart *part)
{
    RoomChange *change = (RoomChange *)part;
    if (change->match)
        match_destroy(change->match);
    buffer_fini(&change->record);
    free(change);
}

static RoomChange *add_change(Players *players, const char *code)
{
    RoomChange *change = memory_zeroed(sizeof *change);
    change->part = (BatchPart){.write = write_change, .destroy = destroy};
    SET_STRING(change->code, code);
    saver_add_part(players, &change->part);
    return change;
}

static void save(Room *room)
{
    list_exclude(&rooms_of(room->sessions)->unsaved, &room->unsaved);
    RoomChange *change = add_change(room->sessions->players, room->code);
    room_record_write(&change->record, room);
    room->is_stored = true;
    Match *match = room->match;
    int64_t id = match ? match->id : 0;
    change->is_whole = id != room->stored_match;
    change->former_match = change->is_whole ? room->stored_match : 0;
    room->stored_match = id;
    if (!match || (!change->is_whole && match->saved_moves == match->moves.length))
        return;
    change->match = change->is_whole ? match_copy(match, 0, 0)
                                     : match_copy(match, match->events.length, match->saved_moves);
    change->part_number = match->saved_moves = (uint32_t)match->moves.length;
}

static bool has_member_who_can_return(const Room *room, bool guests_are_kept)
{
    LIST_EACH (&room->players, Member, link, member) {
        const Player *player = member->place.player;
        if (player && (player->registration || (guests_are_kept && player->grace)))
            return true;
    }
    return room->departed_accounts;
}

void room_saver_touch(Room *room)
{
    Rooms *rooms = rooms_of(room->sessions);
    if (!rooms->are_stored || (!room->is_stored && !has_member_who_can_return(room, false)))
        return;
    list_include(&rooms->unsaved, &room->unsaved);
    saver_expect_parts(room->sessions->players);
}

void room_saver_add_changes(Rooms *rooms)
{
    LIST_EACH (&rooms->unsaved, Room, unsaved, room)
        save(room);
}

void room_saver_discard(Players *players, const char *code, int64_t match)
{
    add_change(players, code)->former_match = match;
}

void room_saver_forget(Room *room)
{
    list_exclude(&rooms_of(room->sessions)->unsaved, &room->unsaved);
    if (room->is_stored)
        room_saver_discard(room->sessions->players, room->code, room->stored_match);
}

bool room_saver_keep(Room *room)
{
    bool kept = rooms_of(room->sessions)->are_stored && has_member_who_can_return(room, true);
    if (kept)
        save(room);
    return kept;
}
