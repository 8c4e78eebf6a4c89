#include "server/rooms/room_record.h"

#include <cJSON.h>

#include "protocol/bind.h"
#include "protocol/json_read.h"
#include "protocol/json_write.h"
#include "server/rooms/member.h"

#define ID_FIELD(Type, member) FIELD(Type, member, AS_CHARS) // its text is all that it holds

static const Message id_part = {PART(StoredId, FIELD_NAMED("id", StoredId, text, AS_CHARS))};

static const Message member_part = {
    PART(MemberRecord, ID_FIELD(MemberRecord, id), FIELD(MemberRecord, name, AS_CHARS),
         FIELD(MemberRecord, registered, AS_BOOL), FIELD(MemberRecord, seated, AS_BOOL),
         FIELD(MemberRecord, missed_void, AS_BOOL, .optional = true),
         FIELD(MemberRecord, strength, AS_ENUM(strength_names), .optional = true),
         FIELD(MemberRecord, seat, AS_INT_IN(NO_SEAT, GAME_MOST_SEATS - 1)),
         FIELD(MemberRecord, bank_ms, AS_INT_IN(0, INT32_MAX)))};

static const Message room_part = {PART(
    RoomRecord, FIELD(RoomRecord, game, AS_CHARS), FIELD(RoomRecord, mode, AS_ENUM(mode_names)),
    FIELD(RoomRecord, private, AS_BOOL), FIELD(RoomRecord, from_queue, AS_BOOL),
    FIELD(RoomRecord, unrated, AS_INT_IN(0, UNRATED_NO_WINNER)),
    FIELD(RoomRecord, matches, AS_INT_IN(0, INT32_MAX)), FIELD(RoomRecord, house_bots, AS_INT),
    FIELD(RoomRecord, departed, AS_INT), FIELD(RoomRecord, departed_accounts, AS_INT),
    ID_FIELD(RoomRecord, invited), ID_FIELD(RoomRecord, match),
    FIELD(RoomRecord, members, AS_ARRAY(member_part, RoomRecord, member_count)),
    FIELD(RoomRecord, seat_ids, AS_ARRAY(id_part, RoomRecord, seat_count)),
    FIELD(RoomRecord, kicked, AS_ARRAY(id_part, RoomRecord, kicked_count)))};

static StoredId stored_id(int64_t id)
{
    StoredId stored = {""};
    if (id)
        *buffer_put_int(stored.text, id) = '\0';
    return stored;
}

int64_t stored_id_value(StoredId id)
{
    return strtoll(id.text, NULL, 10);
}

static MemberRecord record_of_member(const Member *member)
{
    const Player *player = member->place.player;
    MemberRecord record = {.id = stored_id(player ? player->id : 0),
                           .registered = player && player->registration,
                           .seated = member_is_seated(member),
                           .missed_void = member->missed_void,
                           .strength = member->strength,
                           .seat = member->seat,
                           .bank_ms = (int32_t)member->bank_ms};
    SET_STRING(record.name, member->name);
    return record;
}

void room_record_write(Buffer *out, const Room *room)
{
    RoomRecord record = {.mode = room->rules->mode,
                         .private = room->private,
                         .from_queue = room->from_queue,
                         .unrated = room->unrated,
                         .matches = room->matches,
                         .house_bots = room->house_bots,
                         .departed = (int32_t)room->departed,
                         .departed_accounts = (int32_t)room->departed_accounts,
                         .invited = stored_id(room->invited),
                         .match = stored_id(room->match ? room->match->id : 0)};
    SET_STRING(record.game, games[room->game]->name);
    LIST_EACH (&room->players, Member, link, member)
        record.members[record.member_count++] = record_of_member(member);
    for (; room->match && record.seat_count < room->match->seats; record.seat_count++)
        record.seat_ids[record.seat_count] = stored_id(room->seat_ids[record.seat_count]);
    BUFFER_EACH (&room->kicked, int64_t, id)
        record.kicked[record.kicked_count++] = stored_id(*id);
    buffer_append_string(out, "{\"options\":");
    json_write_object(out, games[room->game]->options, room->options, JSON_FOR_STORE);
    json_write_fields(out, &room_part, &record, JSON_FOR_STORE);
    buffer_append_char(out, '}');
}

bool room_record_parse(const char *text, RoomRecord *record, GameScratch *options)
{
    const cJSON *json = json_read(text, strlen(text));
    Refusal cause;
    int game = cJSON_IsObject(json) && bind_json(&room_part, record, json, NAMES("options"), &cause)
                   ? game_find(record->game)
                   : -1;
    bool sound = game >= 0 && record->mode >= MODE_RACE && game_mode(games[game], record->mode) &&
                 bind_json(games[game]->options, options, cJSON_GetObjectItem(json, "options"),
                           NULL, &cause);
    json_read_release();
    return sound;
}
