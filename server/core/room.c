#include "server/core/room.h"

#include <ctype.h>
#include <sodium.h>
#include <stdio.h>

#include "server/core/broadcast.h"
#include "server/core/cluster.h"
#include "server/core/house_bot.h"
#include "server/core/player.h"
#include "server/core/shared_match.h"
#include "server/core/table.h"
#include "server/core/throttle.h"

enum { CHANGE_THROTTLE_MS = 5 };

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
    return first && (strlen(code) == ROOM_PUBLIC_CODE || strlen(code) == ROOM_PRIVATE_CODE)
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

Room *room_create(Arcade *arcade, int game, const SharedMode *rules, const void *options,
                  bool private)
{
    const Message *described = games[game]->options;
    Room *room = memory_zeroed(sizeof *room + described->size);
    room->arcade = arcade;
    room->game = game;
    room->rules = rules;
    room->private = private;
    if (options)
        memcpy(room->options, options, described->size);
    else
        message_init(described, room->options);
    int slot = cluster_slot(arcade);
    while (!*room->code || room_find(arcade, room->code))
        for (size_t i = 0; i < (private ? ROOM_PRIVATE_CODE : ROOM_PUBLIC_CODE); i++)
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
    if (list)
        list_append(list, &member->link);
    if (player) {
        player->member = member;
        SET_STRING(member->name, player_shown_name(player).text);
    }
    return member;
}

Member *member_subscribe(Player *player, Role role, Channel *channel)
{
    Member *member = member_create(player->arcade, player, role, NULL);
    member->channel = channel;
    channel_subscribe(channel, &member->subscription);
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
    player_count_memory(member->player);
    member->player = player;
    player->member = member;
    player_count_memory(player);
    SET_STRING(member->name, player_shown_name(player).text);
    house_bots_think(member->room);
}

static void member_destroy(Member *member)
{
    stop_pointing_at_match(member);
    deadline_cancel(&member->arcade->deadlines, &member->clock);
    if (member->channel)
        channel_unsubscribe(member->channel, &member->subscription);
    else
        list_remove(member->list, &member->link);
    if (member->player) {
        member->player->member = NULL;
        player_count_memory(member->player);
        player_release(member->player);
    }
    free(member);
}

void member_deliver(Subscription *subscription, Broadcast *broadcast)
{
    Member *member = CONTAINER_OF(subscription, Member, subscription);
    Session *session = member_session(member);
    // A room's new match becomes a spectator's current one, unless it plays alone meanwhile.
    if (session && member->room && member->matches_seen != member->room->matches) {
        member->matches_seen = member->room->matches;
        session->match = session_live_match(session);
    }
    broadcast_send(broadcast, session);
}

void member_deliver_last(Subscription *subscription, Broadcast *broadcast)
{
    Member *member = CONTAINER_OF(subscription, Member, subscription);
    Session *session = member_session(member);
    member_destroy(member);
    broadcast_send(broadcast, session);
}

void room_tell_closed(Session *session, const char *code, const char *reason, bool voided)
{
    session_push(session, &push_room_closed, &(Closed){code, reason, voided});
}

void room_close(Room *room, const char *reason)
{
    Closed closed = {room->code, reason, room_is_playing(room)};
    house_bots_stop(room);
    LIST_EACH (&room->players, Member, link, member) {
        Session *session = member_session(member);
        member_destroy(member);
        if (session)
            session_push(session, &push_room_closed, &closed);
    }
    if (room->match)
        match_destroy(room->match);
    room->match = NULL;
    deadline_cancel(&room->arcade->deadlines, &room->expiry);
    list_in(room, NULL);
    HASH_DEL(room->arcade->rooms, room);
    buffer_fini(&room->kicked);
    channel_close(room->arcade, &room->spectators, member_deliver_last,
                  (Value){&push_room_closed, &closed}, room);
}

void room_add(Room *room, Player *player, Role role)
{
    Member *member = role == ROLE_PLAYER ? member_create(room->arcade, player, role, &room->players)
                                         : member_subscribe(player, role, &room->spectators);
    member->room = room;
    member->matches_seen = room->matches;
    player->session->match = NULL;
    player_count_memory(player);
    if (role == ROLE_PLAYER)
        room_announce(room, "joined", member->name, player->session);
    house_bots_think(room);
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
        .spectators = (int32_t)room->spectators.subscribers.count,
    };
    const Member *host = room_host(room);
    LIST_EACH (&room->players, Member, link, member)
        view.players[view.player_count++] =
            (MemberView){member->name, member == host, !member->player, member->ready};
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
    channel_publish(room->arcade, &room->spectators, member_deliver, value, speaker);
}

void room_announce(Room *room, const char *change, const char *name, const Session *except)
{
    RoomView view = room_view(room);
    view.change = change;
    view.name = name;
    room_tell_players(room, (Value){&room_push, &view}, 0, except);
    room_tell_spectators(room, (Value){&room_push, &view}, 0);
    throttle_add(room->arcade, CHANGE_THROTTLE_MS);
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
    if (!(seated && member->player->registration) && !has_finished && !awaited) {
        member_leave(member);
    } else if (member->role == ROLE_PLAYER) {
        room_announce(member->room, "away", member->name, NULL);
        table_sweep(member->room);
    }
}
