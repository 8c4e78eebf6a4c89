#include "server/core/room.h"

#include <ctype.h>
#include <sodium.h>
#include <stdio.h>

#include "server/core/broadcast.h"
#include "server/core/cluster.h"
#include "server/core/player.h"
#include "server/core/shared_match.h"
#include "server/core/table.h"

typedef struct {
    const char *room, *reason;
    bool voided;
} Closed;

static const Message member_part = {PART(MemberView, FIELD(MemberView, name, AS_STRING),
                                         FIELD(MemberView, host, AS_BOOL, .optional = true),
                                         FIELD(MemberView, bot, AS_BOOL, .optional = true),
                                         FIELD(MemberView, ready, AS_BOOL, .optional = true))};

#define ROOM_FIELDS                                                                              \
    FIELD(RoomView, room, AS_STRING), FIELD(RoomView, game, AS_STRING),                          \
        FIELD(RoomView, mode, AS_ENUM(mode_names)),                                              \
        FIELD(RoomView, options, AS_VALUE, .optional = true), FIELD(RoomView, private, AS_BOOL), \
        FIELD(RoomView, playing, AS_BOOL), FIELD(RoomView, seats, AS_INT),                       \
        FIELD(RoomView, players, AS_ARRAY(member_part, RoomView, player_count)),                 \
        FIELD(RoomView, player_count, AS_INT, .screen_only = true),                              \
        FIELD(RoomView, spectators, AS_INT)

const Message room_listed = {PART(RoomView, ROOM_FIELDS)};
const Message room_reply = {MESSAGE("room", "reply.room", RoomView, ROOM_FIELDS)};
const Message room_push = {MESSAGE("room", "push.room", RoomView,
                                   FIELD(RoomView, change, AS_STRING),
                                   FIELD(RoomView, name, AS_STRING), ROOM_FIELDS)};
const Message push_room_closed = {
    MESSAGE("room_closed", "push.room_closed", Closed, FIELD(Closed, room, AS_STRING),
            FIELD(Closed, reason, AS_STRING), FIELD(Closed, voided, AS_BOOL, .optional = true))};

// No vowels, so that no code is a word, and nothing that looks like another character.
static const char alphabet[] = "23456789BCDFGHJKMNPQRSTVWXYZ";

int64_t room_node(const Arcade *arcade, const char *code)
{
    const char *first = strchr(alphabet, toupper((unsigned char)*code));
    return first && strlen(code) == ROOM_CODE_SIZE - 1
               ? cluster_node_of_slot(arcade, (int)(first - alphabet))
               : NODE_HERE;
}

Room *room_find(const Arcade *arcade, const char *code)
{
    char capitals[ROOM_CODE_SIZE + 1] = "";
    for (size_t i = 0; i < ROOM_CODE_SIZE && code[i]; i++)
        capitals[i] = (char)toupper((unsigned char)code[i]);
    Room *room;
    HASH_FIND_STR(arcade->rooms, capitals, room);
    return room;
}

bool room_can_open(const Arcade *arcade)
{
    enum { CODES_OF_A_NODE = 20000 }; // of 28 * 28 * 28
    return (int)HASH_COUNT(arcade->rooms) <
           MIN(arcade->limits.rooms, cluster_slot(arcade) < 0 ? INT32_MAX : CODES_OF_A_NODE);
}

Room *room_create(Arcade *arcade, int game, const SharedMode *rules, const void *options)
{
    const Message *described = games[game]->options;
    Room *room = memory_zeroed(sizeof *room + described->size);
    room->arcade = arcade;
    room->game = game;
    room->rules = rules;
    if (options)
        memcpy(room->options, options, described->size);
    else
        message_init(described, room->options);
    int slot = cluster_slot(arcade);
    while (!*room->code || room_find(arcade, room->code))
        for (size_t i = 0; i < ROOM_CODE_SIZE - 1; i++)
            room->code[i] =
                alphabet[i || slot < 0 ? randombytes_uniform(sizeof alphabet - 1) : (uint32_t)slot];
    HASH_ADD_STR(arcade->rooms, code, room);
    room_stir(room);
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
    if ((room->listed_in = list))
        list_append(list, &room->listing);
}

void room_stir(Room *room)
{
    list_in(room, room->private ? NULL : &room->arcade->public_rooms[room_is_playing(room)]);
    deadline_set(&room->arcade->deadlines, &room->expiry,
                 room_is_playing(room) ? ROOM_LONGEST_MATCH_MS : ROOM_IDLE_MS, on_expired);
}

bool room_is_playing(const Room *room)
{
    return room->match && room->match->status == STATUS_PLAYING;
}

Member *member_create(Arcade *arcade, Player *player, Role role, List *list)
{
    Member *member = memory_zeroed(sizeof *member);
    *member = (Member){.list = list,
                       .role = role,
                       .arcade = arcade,
                       .player = player,
                       .seat = NO_SEAT,
                       .since = arcade->deadlines.now};
    list_append(list, &member->link);
    if (player) {
        player->member = member;
        SET_STRING(member->name, player_shown_name(player).text);
    }
    return member;
}

Session *member_session(const Member *member)
{
    return member->player ? member->player->session : NULL;
}

static void stop_pointing_at_match(const Member *member)
{
    Session *session = member_session(member);
    if (session && member->room && session->match == member->room->match)
        session->match = NULL;
}

void member_hand_over(Member *member, Player *player)
{
    stop_pointing_at_match(member);
    member->player->member = NULL;
    member->player = player;
    player->member = member;
    SET_STRING(member->name, player_shown_name(player).text);
}

static void member_destroy(Member *member)
{
    stop_pointing_at_match(member);
    deadline_cancel(&member->arcade->deadlines, &member->clock);
    list_remove(member->list, &member->link);
    if (member->player) {
        member->player->member = NULL;
        player_release(member->player);
    }
    free(member);
}

void room_tell_closed(Session *session, const char *code, const char *reason, bool voided)
{
    session_push(session, &push_room_closed, &(Closed){code, reason, voided});
}

void room_close(Room *room, const char *reason)
{
    List *lists[] = {&room->players, &room->spectators};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        LIST_EACH (lists[i], Member, link, member) {
            Session *session = member_session(member);
            member_destroy(member);
            if (session)
                room_tell_closed(session, room->code, reason, room_is_playing(room));
        }
    }
    if (room->match)
        match_destroy(room->match);
    deadline_cancel(&room->arcade->deadlines, &room->expiry);
    list_in(room, NULL);
    HASH_DEL(room->arcade->rooms, room);
    buffer_fini(&room->kicked);
    free(room);
}

void room_add(Room *room, Player *player, Role role)
{
    Member *member = member_create(room->arcade, player, role,
                                   role == ROLE_PLAYER ? &room->players : &room->spectators);
    member->room = room;
    player->session->match = role == ROLE_SPECTATOR ? room->match : NULL;
    if (role == ROLE_PLAYER)
        room_announce(room, "joined", member->name, player->session);
}

void room_add_bot(Room *room, Strength strength)
{
    Member *member = member_create(room->arcade, NULL, ROLE_PLAYER, &room->players);
    member->room = room;
    member->strength = strength;
    // No player's name can hold a colon.
    snprintf(member->name, sizeof member->name, "bot:%s%d", strength_names[strength],
             ++room->house_bots);
}

Member *room_host(const Room *room)
{
    LIST_EACH (&room->players, Member, link, member)
        if (member->player)
            return member;
    return NULL;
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
        .spectators = (int32_t)room->spectators.count,
    };
    const Member *host = room_host(room);
    LIST_EACH (&room->players, Member, link, member)
        view.players[view.player_count++] =
            (MemberView){member->name, member == host, !member->player, member->ready};
    return view;
}

void room_announce(Room *room, const char *change, const char *name, const Session *except)
{
    RoomView view = room_view(room);
    view.change = change;
    view.name = name;
    Broadcast broadcast = {.value = {&room_push, &view}};
    broadcast_to_members(&broadcast, &room->players, except);
    broadcast_to_members(&broadcast, &room->spectators, except);
    broadcast_fini(&broadcast);
    if (!view.playing)
        room_stir(room);
}

void member_leave(Member *member)
{
    Room *room = member->role == ROLE_PLAYER ? member->room : NULL;
    char name[sizeof member->name];
    SET_STRING(name, member->name);
    member->leaving = true;
    if (room && table_is_seated(member))
        table_withdraw(member, "left", NULL);
    member_destroy(member);
    if (!room)
        return;
    if (!room_host(room)) {
        room_close(room, "empty");
        return;
    }
    room_announce(room, "left", name, NULL);
    table_sweep(room);
}

void member_disconnect(Member *member)
{
    bool seated = table_is_seated(member);
    bool has_finished = seated && member->room->rules->own_pace &&
                        !shared_match_awaits(member->room->match, member->seat);
    bool awaited = member->room && member->player->linger;
    if (!(seated && member->player->registration) && !has_finished && !awaited)
        member_leave(member);
    else if (member->role == ROLE_PLAYER)
        room_announce(member->room, "away", member->name, NULL);
}
