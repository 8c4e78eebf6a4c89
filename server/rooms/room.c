#include "server/rooms/room.h"

#include <ctype.h>
#include <sodium.h>
#include <stdio.h>

#include "server/cluster/cluster.h"
#include "server/rooms/departed.h"
#include "server/rooms/house_bot.h"
#include "server/rooms/member.h"
#include "server/rooms/room_saver.h"
#include "server/session/send.h"
#include "server/session/throttle.h"

enum { CHANGE_THROTTLE_MS = 5 };

typedef struct {
    const char *room, *reason;
    bool voided, kept;
} Closed;

static const Message member_part = {PART(MemberView, FIELD(MemberView, name, AS_STRING),
                                         FIELD(MemberView, host, AS_BOOL, .optional = true),
                                         FIELD(MemberView, bot, AS_BOOL, .optional = true),
                                         FIELD(MemberView, ready, AS_BOOL, .optional = true),
                                         FIELD(MemberView, away, AS_BOOL, .optional = true))};

#define ROOM_FIELDS                                                                              \
    FIELD(RoomView, room, AS_STRING), FIELD(RoomView, game, AS_STRING),                          \
        FIELD(RoomView, mode, AS_ENUM(mode_names)),                                              \
        FIELD(RoomView, options, AS_VALUE, .optional = true), FIELD(RoomView, private, AS_BOOL), \
        FIELD(RoomView, playing, AS_BOOL), FIELD(RoomView, seats, AS_INT),                       \
        FIELD(RoomView, players, AS_ARRAY(member_part, RoomView, player_count)),                 \
        FIELD(RoomView, player_count, AS_INT, .screen_only = true),                              \
        FIELD(RoomView, spectators, AS_INT)

const Message refusal_not_in_room = {REFUSAL("not_in_room", "error.not_in_room")};
const Message room_listed = {PART(RoomView, ROOM_FIELDS)};
const Message room_reply = {MESSAGE("room", "reply.room", RoomView, ROOM_FIELDS)};
const Message room_push = {
    MESSAGE("room", "push.room", RoomView, FIELD(RoomView, change, AS_STRING),
            FIELD(RoomView, name, AS_STRING),
            FIELD(RoomView, former_name, AS_STRING, .optional = true), ROOM_FIELDS)};
const Message push_room_closed = {
    MESSAGE("room_closed", "push.room_closed", Closed, FIELD(Closed, room, AS_STRING),
            FIELD(Closed, reason, AS_STRING), FIELD(Closed, voided, AS_BOOL, .optional = true),
            FIELD(Closed, kept, AS_BOOL, .optional = true))};

// No vowels, so that no code is a word, and nothing that looks like another character.
static const char alphabet[] = "23456789BCDFGHJKMNPQRSTVWXYZ";

int64_t room_node(const Sessions *sessions, const char *code)
{
    const char *first = strchr(alphabet, toupper((unsigned char)*code));
    return first && (strlen(code) == ROOM_PUBLIC_CODE || strlen(code) == ROOM_PRIVATE_CODE)
               ? cluster_node_of_slot(cluster_of(sessions), (int)(first - alphabet))
               : NODE_HERE;
}

Room *room_find(const Sessions *sessions, const char *code)
{
    char capitals[ROOM_CODE_SIZE + 1] = "";
    for (size_t i = 0; i < ROOM_CODE_SIZE && code[i]; i++)
        capitals[i] = (char)toupper((unsigned char)code[i]);
    Room *room;
    HASH_FIND_STR(rooms_of(sessions)->by_code, capitals, room);
    return room;
}

bool room_can_open(const Sessions *sessions)
{
    enum { CODES_OF_A_NODE = 20000 }; // of 28 * 28 * 28
    return (int)HASH_COUNT(rooms_of(sessions)->by_code) <
           MIN(sessions->runtime->limits.rooms,
               cluster_slot(cluster_of(sessions)) < 0 ? INT32_MAX : CODES_OF_A_NODE);
}

static void evict(Charge *charge)
{
    room_close(CONTAINER_OF(charge, Room, charge), "empty");
}

Room *room_create_empty(Sessions *sessions, const char *code, int game, const ModeRules *rules)
{
    Room *room = memory_zeroed(sizeof *room + games[game]->options->size);
    *room = (Room){.sessions = sessions, .game = game, .rules = rules};
    SET_STRING(room->code, code);
    charge_init(&room->charge, &sessions->runtime->memory.nobody, evict);
    HASH_ADD_STR(rooms_of(sessions)->by_code, code, room);
    return room;
}

Room *room_create(Session *host, int game, const ModeRules *rules, const void *options,
                  bool private)
{
    Sessions *sessions = host->sessions;
    int slot = cluster_slot(cluster_of(sessions));
    char code[ROOM_CODE_SIZE] = "";
    while (!*code || room_find(sessions, code))
        for (size_t i = 0; i < (private ? ROOM_PRIVATE_CODE : ROOM_PUBLIC_CODE); i++)
            code[i] =
                alphabet[i || slot < 0 ? randombytes_uniform(sizeof alphabet - 1) : (uint32_t)slot];
    Room *room = room_create_empty(sessions, code, game, rules);
    room->private = private;
    if (options)
        memcpy(room->options, options, games[game]->options->size);
    else
        message_init(games[game]->options, room->options);
    member_add(room, host->player, false);
    return room;
}

static void on_expired(Deadline *deadline)
{
    room_close(CONTAINER_OF(deadline, Room, expiry), "expired");
}

static void list_in(Room *room, List *list)
{
    if (list == room->listed_in)
        return;
    if (room->listed_in)
        list_remove(room->listed_in, &room->listing);
    room->listed_in = list;
    if (list)
        list_append(list, &room->listing);
}

void room_touch(Room *room)
{
    list_in(room,
            room->private ? NULL : &rooms_of(room->sessions)->public_rooms[room_is_playing(room)]);
    uint64_t life = room_is_playing(room) ? ROOM_LONGEST_MATCH_MS : ROOM_IDLE_MS;
    deadline_set(&room->sessions->runtime->deadlines, &room->expiry,
                 room->paused_until == DEADLINE_NEVER ? ROOM_RETURN_MS : life, on_expired);
}

void room_tell_closed(Session *session, const char *code, const char *reason, bool voided)
{
    session_push(session, &push_room_closed, &(Closed){code, reason, voided});
}

static void destroy(Room *room, Closed closed)
{
    house_bots_stop(room);
    departed_release(room, closed.voided);
    charge_fini(&room->charge);
    LIST_EACH (&room->players, Member, link, member) {
        Session *session = member_session(member);
        member_destroy(member);
        if (session)
            session_push(session, &push_room_closed, &closed);
    }
    if (room->match)
        match_destroy(room->match);
    room->match = NULL;
    deadline_cancel(&room->sessions->runtime->deadlines, &room->expiry);
    list_in(room, NULL);
    HASH_DEL(rooms_of(room->sessions)->by_code, room);
    buffer_fini(&room->kicked);
    channel_close(room->sessions, &room->spectators, member_deliver,
                  (Value){&push_room_closed, &closed}, room);
}

void room_close(Room *room, const char *reason)
{
    room_saver_forget(room);
    destroy(room, (Closed){room->code, reason, room_is_playing(room)});
}

void rooms_suspend_all(Rooms *rooms)
{
    while (rooms->by_code) {
        Room *room = rooms->by_code;
        bool goes_on = true;
        LIST_EACH (&room->players, Member, link, member) {
            const Player *player = member->place.player;
            goes_on &=
                !player || player->registration || player->grace || !member_is_seated(member);
        }
        if (room_saver_keep(room))
            destroy(room,
                    (Closed){room->code, "shutdown", room_is_playing(room) && !goes_on, true});
        else
            room_close(room, "shutdown");
    }
}

void rooms_close_all(Rooms *rooms)
{
    while (rooms->by_code)
        room_close(rooms->by_code, "shutdown");
}

Member *room_host(const Room *room)
{
    Member *away = NULL;
    LIST_EACH (&room->players, Member, link, member) {
        if (member_session(member))
            return member;
        if (member->place.player && !away)
            away = member;
    }
    return away;
}

RoomView room_view(const Room *room)
{
    RoomView view = {
        .room = room->code,
        .game = games[room->game]->name,
        .mode = room->rules->mode,
        .options = {games[room->game]->options, room->options},
        .private = room->private,
        .playing = room_is_playing(room),
        .seats = room->rules->most_seats,
        .spectators = (int32_t)room->spectators.subscribers.count,
    };
    const Member *host = room_host(room);
    LIST_EACH (&room->players, Member, link, member)
        view.players[view.player_count++] =
            (MemberView){member->name, member == host, !member->place.player, member->ready,
                         member->place.player && !member_session(member)};
    return view;
}

void room_tell_players(const Room *room, Value value, int64_t speaker, const Session *except)
{
    Broadcast broadcast = {value, speaker};
    LIST_EACH (&room->players, Member, link, member) {
        Session *session = member_session(member);
        if (session && session != except) {
            broadcast_send(&broadcast, session);
            throttle_add_for_listener(session);
        }
    }
    broadcast_fini(&broadcast);
}

void room_tell_spectators(Room *room, Value value, int64_t speaker)
{
    channel_publish(room->sessions, &room->spectators, member_deliver, value, speaker);
}

static void announce(Room *room, const RoomView *view, const Session *except)
{
    room_tell_players(room, (Value){&room_push, view}, 0, except);
    room_tell_spectators(room, (Value){&room_push, view}, 0);
    throttle_add(room->sessions, CHANGE_THROTTLE_MS);
    room_saver_touch(room);
    if (!view->playing)
        room_touch(room);
}

void room_announce(Room *room, const char *change, const char *name, const Session *except)
{
    RoomView view = room_view(room);
    view.change = change;
    view.name = name;
    announce(room, &view, except);
}

void room_announce_rename(Room *room, const char *former_name, const char *name)
{
    RoomView view = room_view(room);
    view.change = "renamed";
    view.name = name;
    view.former_name = former_name;
    announce(room, &view, NULL);
}
