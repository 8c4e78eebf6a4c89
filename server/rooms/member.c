#include "server/rooms/member.h"

#include <stdio.h>

#include "common/unicode.h"
#include "server/players/player_matches.h"
#include "server/rooms/departed.h"
#include "server/rooms/house_bot.h"
#include "server/rooms/room_match.h"
#include "server/rooms/room_saver.h"

static void unindex(Member *member)
{
    if (!member->key)
        return;
    HASH_DEL(rooms_of(member->room->sessions)->members, member);
    free(member->key);
    member->key = NULL;
}

static void take_name(Place *place)
{
    Member *member = (Member *)place;
    unindex(member);
    SET_STRING(member->name, player_shown_name(place->player).text);
    Member *namesake = member_find(member->room->sessions, member->name);
    if (namesake) // a proxy that its player has not come back to
        unindex(namesake);
    member->key = unicode_fold(member->name);
    HASH_ADD_STR(rooms_of(member->room->sessions)->members, key, member);
}

static void update(Place *place)
{
    Member *member = (Member *)place;
    ShownName former;
    SET_STRING(former.text, member->name);
    take_name(place);
    if (member->spectator || strcmp(former.text, member->name) == 0)
        return;
    if (member_is_seated(member))
        match_rename_seat(member->room->match, member->seat, member->name);
    room_announce_rename(member->room, former.text, member->name);
}

Member *member_find(const Sessions *sessions, const char *name)
{
    char *key = unicode_fold(name);
    Member *member;
    HASH_FIND_STR(rooms_of(sessions)->members, key, member);
    free(key);
    return member;
}

static PlaceView view(const Place *place)
{
    const Member *member = (const Member *)place;
    const Room *room = member->room;
    PlaceView shown = {.role = member->spectator ? ROLE_SPECTATOR : ROLE_PLAYER,
                       .game = room->game,
                       .private = room->private,
                       .playing = room_is_playing(room),
                       .seated = member_is_seated(member)};
    shown.finished = shown.seated && match_has_finished(room->match, member->seat);
    SET_STRING(shown.room, room->code);
    if (room->match)
        shown.match = match_name(room->match->id);
    return shown;
}

// With the copy that a house bot thinks on.
static size_t memory_of_room(const Room *room)
{
    const Match *match = room->match;
    return sizeof(Room) + GAME_MOST_SEATS * sizeof(Member) +
           (match ? match_memory(match) + match->size : 0);
}

// Each player of a room counts all of it.
static size_t memory(const Place *place)
{
    const Member *member = (const Member *)place;
    return member->spectator ? 0 : memory_of_room(member->room);
}

static void catch_up(Place *place)
{
    Member *member = (Member *)place;
    if (member->spectator)
        channel_catch_up(&member->room->spectators, &member->subscription);
}

void member_deliver(Subscription *subscription, Broadcast *broadcast)
{
    Member *member = CONTAINER_OF(subscription, Member, subscription);
    Player *player = member->place.player;
    Session *session = player->session;
    // A room's new match becomes a spectator's current one, unless it plays alone meanwhile.
    if (member->matches_seen != member->room->matches)
        player->current = player_live_match(player);
    member->matches_seen = member->room->matches;
    if (broadcast->value.message == &push_room_closed)
        member_destroy(member);
    broadcast_send(broadcast, session);
}

void member_destroy(Member *member)
{
    Room *room = member->room;
    unindex(member);
    deadline_cancel(&room->sessions->runtime->deadlines, &member->clock);
    if (member->spectator)
        channel_unsubscribe(&room->spectators, &member->subscription);
    else
        list_remove(&room->players, &member->link);
    place_release(&member->place);
    free(member);
}

void member_leave(Member *member)
{
    Room *room = member->room;
    member->leaving = true;
    if (view(&member->place).finished && member->place.player)
        departed_add(member);
    else if (member_is_seated(member))
        room_match_resign(member, "left");
    if (!member->spectator && member->place.player)
        charge_move(&room->charge, member->place.player->charge.quota);
    Member left = *member;
    member_destroy(member);
    if (left.spectator)
        return;
    if (room_host(room))
        room_announce(room, "left", left.name, NULL);
    room_saver_touch(room);
    members_review(room);
}

static void leave(Place *place)
{
    member_leave((Member *)place);
}

// In a running match a registered player's seat waits. One who holds a ticket keeps any place.
static bool may_come_back(const Member *member)
{
    const Player *player = member->place.player;
    return player &&
           (player->session || player->grace || (player->registration && member_is_seated(member)));
}

static void disconnect(Place *place)
{
    Member *member = (Member *)place;
    if (!may_come_back(member)) {
        member_leave(member);
    } else if (!member->spectator) {
        member->was_away = true;
        member->ready = false;
        room_announce(member->room, "away", member->name, NULL);
        members_review(member->room);
    }
}

void members_review(Room *room)
{
    LIST_EACH (&room->players, Member, link, member) {
        if (member->place.player && !may_come_back(member)) {
            member_leave(member); // which reviews the rest
            return;
        }
    }
    if (room_host(room))
        room_match_start_if_ready(room, NULL);
    else if (room->departed)
        charge_set(&room->charge, memory_of_room(room));
    else
        room_close(room, "empty");
}

static const PlaceKind member_kind = {.view = view,
                                      .leave = leave,
                                      .disconnect = disconnect,
                                      .catch_up = catch_up,
                                      .update = update,
                                      .memory = memory};

Member *member_of(const Player *player)
{
    return player->place && player->place->kind == &member_kind ? (Member *)player->place : NULL;
}

static Member *create(Room *room, bool spectator)
{
    Member *member = memory_zeroed(sizeof *member);
    *member =
        (Member){{&member_kind}, room, spectator, .matches_seen = room->matches, .seat = NO_SEAT};
    if (spectator)
        channel_subscribe(&room->spectators, &member->subscription);
    else
        list_append(&room->players, &member->link);
    return member;
}

void member_add(Room *room, Player *player, bool spectator)
{
    Member *member = create(room, spectator);
    place_take(&member->place, player);
    take_name(&member->place);
    player->current = NULL;
    if (!spectator)
        room_announce(room, "joined", member->name, player->session);
    house_bots_think(room);
}

Member *member_add_bot(Room *room, Strength strength)
{
    Member *member = create(room, false);
    member->strength = strength;
    // No player's name can hold a colon.
    snprintf(member->name, sizeof member->name, "bot:%s%d", strength_names[strength],
             ++room->house_bots);
    return member;
}

Member *member_restore(Room *room, Player *player, const char *name)
{
    Member *member = create(room, false);
    SET_STRING(member->name, name);
    if (player) {
        place_take(&member->place, player);
        take_name(&member->place);
    }
    return member;
}

Member *member_rejoin(Session *session, const Session *except)
{
    Player *player = session->player;
    Member *kept =
        player->place ? NULL : member_find(session->sessions, player_shown_name(player).text);
    Player *proxy = kept ? kept->place.player : NULL;
    if (proxy && proxy->is_proxy && proxy->id == player->id) {
        grace_forbid(proxy);
        place_take(&kept->place, player);
        if (proxy->session) // which ends, now that it has no place
            session_wake(proxy->session);
        player_release(proxy);
    }
    Member *member = member_of(player);
    if (!member)
        return NULL;
    if (member_is_seated(member))
        player->current = NULL;
    if (!member->spectator && member->room->paused_until == DEADLINE_NEVER) {
        member->room->paused_until = session->runtime->deadlines.now + ROOM_GRACE_MS;
        room_match_resume(member->room);
    }
    if (member->was_away) { // the host's role stays where it has gone
        list_remove(&member->room->players, &member->link);
        list_append(&member->room->players, &member->link);
        member->was_away = false;
    }
    if (!member->spectator)
        room_announce(member->room, "back", member->name, except);
    house_bots_think(member->room);
    return member;
}
