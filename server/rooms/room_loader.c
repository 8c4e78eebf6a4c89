#include "server/rooms/room_loader.h"

#include "common/log.h"
#include "server/match/record.h"
#include "server/rooms/room_match.h"
#include "server/rooms/room_record.h"
#include "server/rooms/room_saver.h"

typedef struct {
    const Content *content;
    int64_t id;
    Match *match; // NULL if it cannot be read
} MatchReading;

static bool play_moves(Match *match, const char *part)
{
    Match *moves = match_copy(match, match->events.length, match->moves.length);
    bool sound = record_parse_part(moves, part, &(Refusal){0});
    MOVE_EACH (moves, move)
        sound = sound && match_repeat(match, move);
    match_destroy(moves);
    return sound;
}

static void on_text(void *context, int64_t id, bool is_part, const char *text)
{
    MatchReading *reading = context;
    Match *match = reading->match;
    if (id == reading->id && !is_part)
        reading->match = record_parse(text, reading->content->games, &(Record){0}, &(Refusal){0});
    if (!match)
        return;
    if (match->events.length ? play_moves(match, text)
                             : record_parse_part(match, text, &(Refusal){0}))
        return;
    match_destroy(match);
    reading->match = NULL;
}

// Who holds a person's place until they are back, or NULL for a guest who is gone.
static Player *holder_of(Players *players, const MemberRecord *member)
{
    Account account = {stored_id_value(member->id), .lease = STORE_ANY_LEASE};
    Player *guest = player_find(players, account.id);
    if (!member->registered)
        return guest && !guest->place ? guest : NULL;
    SET_STRING(account.name, member->name);
    Player *proxy = player_create(players, &account, true);
    grace_allow(proxy);
    grace_begin(proxy);
    return proxy;
}

static void add_members(Room *room, const RoomRecord *record)
{
    for (const MemberRecord *stored = record->members;
         stored < record->members + record->member_count; stored++) {
        Player *player = *stored->id.text ? holder_of(room->sessions->players, stored) : NULL;
        if (*stored->id.text && !player)
            continue;
        Member *member = member_restore(room, player, stored->name);
        member->strength = stored->strength;
        member->missed_void = stored->missed_void;
        member->bank_ms = (uint64_t)stored->bank_ms;
        if (!room->match || stored->seat >= room->match->seats)
            continue;
        member->seat = stored->seat;
        if (stored->seated && stored->seat != NO_SEAT) {
            room->seated[stored->seat] = member;
            match_rename_seat(room->match, stored->seat, stored->name);
        }
    }
}

static bool has_every_seat(const Room *room)
{
    for (int seat = 0; room->match && seat < room->match->seats; seat++)
        if (room->match->outcomes[seat] == STATUS_PLAYING && !room->seated[seat] &&
            !(room->departed >> seat & 1))
            return false;
    return true;
}

static void void_match(Room *room)
{
    LIST_EACH (&room->players, Member, link, member) {
        member->missed_void |= member_is_seated(member) || !room->match;
        member->seat = NO_SEAT;
    }
    memset(room->seated, 0, sizeof room->seated);
    if (room->match)
        match_destroy(room->match);
    room->match = NULL;
    room->departed = room->departed_accounts = 0;
    room_saver_touch(room);
}

static Room *create_room(Sessions *sessions, const char *code, const RoomRecord *record,
                         const GameScratch *options)
{
    int game = game_find(record->game);
    Room *room = room_create_empty(sessions, code, game, game_mode(games[game], record->mode));
    memcpy(room->options, options, games[game]->options->size);
    room->private = record->private;
    room->from_queue = record->from_queue;
    room->unrated = (Unrated)record->unrated;
    room->matches = record->matches;
    room->house_bots = record->house_bots;
    room->departed = (unsigned)record->departed;
    room->departed_accounts = (unsigned)record->departed_accounts;
    room->invited = stored_id_value(record->invited);
    room->is_stored = true;
    room->stored_match = stored_id_value(record->match);
    for (int i = 0; i < record->seat_count; i++)
        room->seat_ids[i] = stored_id_value(record->seat_ids[i]);
    for (int i = 0; i < record->kicked_count; i++)
        *BUFFER_PUSH(&room->kicked, int64_t) = stored_id_value(record->kicked[i]);
    return room;
}

static StoreStatus load_room(Sessions *sessions, const char *code, const char *text)
{
    RoomRecord record;
    GameScratch options;
    if (!room_record_parse(text, &record, &options)) {
        log_error("unreadable", "a stored room cannot be read, and is closed");
        room_saver_discard(sessions->players, code, 0);
        return STORE_OK;
    }
    MatchReading reading = {sessions->runtime->content, stored_id_value(record.match)};
    if (reading.id && store_read_open_match(sessions->runtime->store, STORE_ROOMS_PLAYER,
                                            reading.id - 1, on_text, &reading) == STORE_FAILED)
        return STORE_FAILED;
    Room *room = create_room(sessions, code, &record, &options);
    room->match = reading.match;
    bool was_playing = record.departed;
    for (int i = 0; i < record.member_count; i++)
        was_playing |= record.members[i].seated;
    if (room->match) {
        room->match->from_queue = room->from_queue;
        room->match->saved_moves = (uint32_t)room->match->moves.length;
    } else if (was_playing) {
        log_error("unreadable", "match %s cannot be read, and is void",
                  match_name(reading.id).text);
    }
    add_members(room, &record);
    if (was_playing && (!room->match || !has_every_seat(room)))
        void_match(room);
    room->paused_until = room_host(room) ? DEADLINE_NEVER : 0;
    room_match_resume(room);
    members_review(room);
    return STORE_OK;
}

StoreStatus room_loader_load_all(Sessions *sessions)
{
    Buffer texts = {0};
    StoreStatus status = store_read_rooms(sessions->runtime->store, &texts);
    for (size_t at = 0; status == STORE_OK && at < texts.length;) {
        const char *code = texts.data + at, *record = code + strlen(code) + 1;
        at = (size_t)(record - texts.data) + strlen(record) + 1;
        status = load_room(sessions, code, record);
    }
    buffer_fini(&texts);
    return status;
}
