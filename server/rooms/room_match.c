#include "server/rooms/room_match.h"

#include "server/cluster/cluster.h"
#include "server/match/match_view.h"
#include "server/players/player_matches.h"
#include "server/players/results.h"
#include "server/rooms/house_bot.h"
#include "server/rooms/room_match_view.h"
#include "server/session/send.h"
#include "server/session/throttle.h"

static void on_timeout(Deadline *clock)
{
    Member *member = CONTAINER_OF(clock, Member, clock);
    Room *room = member->room;
    if (member->place.player->is_proxy &&
        cluster_is_cut_off(cluster_of(room->sessions))) { // it could not have moved
        deadline_set(&room->sessions->runtime->deadlines, clock,
                     limits_ms(room->sessions->runtime->limits.turn_seconds), on_timeout);
        return;
    }
    room_match_resign(member, "timeout");
    members_drop_absent(room);
}

static void on_bot_turn(Deadline *clock)
{
    Member *member = CONTAINER_OF(clock, Member, clock);
    member->due = true;
    house_bots_think(member->room);
}

void room_match_play_bot(Member *member, const char *move)
{
    Match *match = member->room->match;
    size_t offset = match->events.length;
    if (!match_move(match, member->seat, move, &(Refusal){0}))
        match_resign(match, member->seat, "resigned");
    room_match_report(member, offset, NULL);
}

// A seat's clock starts when it is first awaited, and again after each of its own moves.
static void update_clocks(Room *room, int mover)
{
    Deadlines *deadlines = &room->sessions->runtime->deadlines;
    LIST_EACH (&room->players, Member, link, member) {
        if (!room_is_playing(room) || !match_awaits(room->match, member->seat)) {
            deadline_cancel(deadlines, &member->clock);
            member->due = false;
        } else if (member->seat != mover && (deadline_is_set(&member->clock) || member->due)) {
            continue;
        } else if (member->place.player) {
            deadline_set(deadlines, &member->clock,
                         limits_ms(room->sessions->runtime->limits.turn_seconds), on_timeout);
        } else {
            deadline_set(deadlines, &member->clock, house_bots_pause_ms(room), on_bot_turn);
        }
    }
}

// `ratings` are those of both seats before the result, or NULL.
static void tell(Member *member, size_t offset, int mover, const Rating *ratings, Session *asker)
{
    Room *room = member->room;
    Session *session = member_session(member);
    bool settles =
        member_is_seated(member) && room->match->outcomes[member->seat] != STATUS_PLAYING;
    bool was_out = member->seat != NO_SEAT && !member_is_seated(member);
    BadgeSet earned = 0;
    if (settles)
        room->seated[member->seat] = NULL;
    if (settles && member->place.player)
        earned = results_count(member->place.player, match_seat_copy(room->match, member->seat), 0,
                               ratings ? &ratings[!member->seat] : NULL);
    if (member->place.player)
        player_count_memory(member->place.player);
    // After its own `over` a seat hears only, with no events, how the match ended.
    if (!session || (was_out && room_is_playing(room)))
        return;
    if (session != asker)
        throttle_add_for_listener(session);
    bool bot_moved = mover != NO_SEAT && room->seated[mover] && !room->seated[mover]->place.player;
    RoomMatchView shown;
    BadgeViews badges;
    room_match_view_init(&shown, room, member->seat, was_out ? room->match->events.length : offset);
    shown.moved.badges = badges_show(&room->sessions->runtime->content->badges,
                                     &member->place.player->counters, earned, &badges);
    shown.moved.quiet &= session != asker;
    shown.moved.over &= !member->leaving;
    if (shown.moved.quiet && (match_awaits(room->match, member->seat) || bot_moved))
        shown.moved.seating = (Value){0}; // not worth a line on the screen
    if (session == asker)
        session_reply_saved(session, settles ? member->place.player : NULL, &play_moved,
                            &shown.moved);
    else
        session_push_saved(session, settles ? member->place.player : NULL, &play_update,
                           &shown.moved);
    room_match_view_fini(&shown);
}

static void publish(Room *room, size_t offset, int mover, Session *asker)
{
    update_clocks(room, mover);
    if (!room_is_playing(room))
        room_touch(room);
    Rating ratings[2];
    bool rated = room->rated && !room_is_playing(room) && room->seated[0] && room->seated[1];
    for (int seat = 0; rated && seat < 2; seat++)
        ratings[seat] =
            counters_read_standing(&room->seated[seat]->place.player->counters, room->game)->rating;
    LIST_EACH (&room->players, Member, link, member)
        tell(member, offset, mover, rated ? ratings : NULL, asker);
    if (!room->spectators.subscribers.count)
        return;
    RoomMatchView shown;
    room_match_view_init(&shown, room, NO_SEAT, offset);
    room_tell_spectators(room, (Value){&play_update, &shown.moved}, 0);
    room_match_view_fini(&shown);
}

void room_match_start(Room *room, Session *asker)
{

    Match *last = room->match;
    room->rated &= !last; // a rematch is a choice of opponent
    int count = (int)room->players.count, seat = room->matches++ % count; // who goes first rotates
    const char *names[GAME_MOST_SEATS];
    LIST_EACH (&room->players, Member, link, member) {
        member->ready = false;
        member->seat = seat;
        room->seated[seat] = member;
        names[seat] = member->name;
        if (member->place.player)
            member->place.player->current = NULL;
        seat = (seat + 1) % count;
    }
    room->match = players_create_match(room->sessions->players,
                                       &(MatchPlan){
                                           .game = room->game,
                                           .mode = room->rules->mode,

                                           .options = room->options,
                                           .key = random_fresh_key(&room->sessions->runtime->keys),
                                           .players = {names, (size_t)count},
                                       });

    if (last)
        match_destroy(last);
    room_touch(room);
    publish(room, 0, NO_SEAT, asker);
}

void room_match_report(Member *member, size_t offset, Session *asker)
{
    publish(member->room, offset, member->seat, asker);
    members_drop_absent(member->room);
}

void room_match_resign(Member *member, const char *reason)
{
    Match *match = member->room->match;
    size_t offset = match->events.length;
    match_resign(match, member->seat, reason);
    publish(member->room, offset, NO_SEAT, NULL);
}

void room_match_show(const Member *member, const Message *message)
{
    const Room *room = member->room;
    RoomMatchView shown;
    room_match_view_init(&shown, room, member->seat,
                         message == &play_looked ? 0 : room->match->events.length);
    shown.moved.quiet = false;
    if (message == &play_looked)
        match_update_send_look(member_session(member), &shown.moved);
    else if (message == &play_update)
        session_push(member_session(member), message, &shown.moved);
    else
        session_reply(member_session(member), message, &shown.moved);
    room_match_view_fini(&shown);
}
