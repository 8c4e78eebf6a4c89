#include "server/rooms/room_match.h"

#include <assert.h>

#include "server/match/match_view.h"
#include "server/players/player_matches.h"
#include "server/players/results.h"
#include "server/rooms/departed.h"
#include "server/rooms/match_clocks.h"
#include "server/rooms/queue_result.h"
#include "server/rooms/room_match_view.h"
#include "server/rooms/room_saver.h"
#include "server/session/send.h"
#include "server/session/throttle.h"

static void publish(Room *room, size_t offset, int mover, Session *asker);

static void on_timeout(Deadline *clock)
{
    Room *room = CONTAINER_OF(clock, Member, clock)->room;
    unsigned seats = match_clocks_take_overdue(room, on_timeout);
    if (!seats)
        return;
    size_t offset = room->match->events.length;
    match_resign_together(room->match, seats, "timeout");
    publish(room, offset, NO_SEAT, NULL);
    members_review(room);
}

void room_match_play_bot(Member *member, const char *move)
{
    Match *match = member->room->match;
    size_t offset = match->events.length;
    if (!match_move(match, member->seat, move, &(Refusal){0}))
        match_resign(match, member->seat, "resigned");
    room_match_report(member, offset, NULL);
}

static void tell(Member *member, size_t offset, int mover, Session *asker)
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
        earned = results_count(member->place.player, match_seat_copy(room->match, member->seat), 0);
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
    // A start and a racer's finish wait for the store too, so that a crash takes neither back.
    bool has_just_finished =
        mover != NO_SEAT && mover == member->seat && match_has_finished(room->match, mover);
    bool lasts = rooms_of(room->sessions)->are_stored && (!offset || has_just_finished);
    if (lasts)
        saver_touch(member->place.player);
    const Player *awaited = settles || lasts ? member->place.player : NULL;
    if (session == asker)
        session_reply_saved(session, awaited, &play_moved, &shown.moved);
    else
        session_push_saved(session, awaited, &play_update, &shown.moved);
    room_match_view_fini(&shown);
}

static void publish(Room *room, size_t offset, int mover, Session *asker)
{
    match_clocks_update(room, mover, on_timeout);
    room_saver_touch(room);
    if (!room_is_playing(room))
        room_touch(room);

    if (room->from_queue && !room_is_playing(room))
        queue_result_decide(room);
    LIST_EACH (&room->players, Member, link, member)
        tell(member, offset, mover, asker);
    if (!room_is_playing(room))
        departed_count_results(room);
    if (!room->spectators.subscribers.count)
        return;
    RoomMatchView shown;
    room_match_view_init(&shown, room, NO_SEAT, offset);
    room_tell_spectators(room, (Value){&play_update, &shown.moved}, 0);
    room_match_view_fini(&shown);
}

static bool is_present(const Member *member)
{
    return !member->place.player || member_session(member);
}

int room_match_count_present(const Room *room)
{
    int count = 0;
    LIST_EACH (&room->players, Member, link, member)
        count += is_present(member);
    return count;
}

bool room_match_start_if_ready(Room *room, Session *asker)
{
    bool any = false;
    LIST_EACH (&room->players, Member, link, member) {
        if (member_session(member) && !member->ready)
            return false;
        any |= member_session(member) != NULL;
    }
    if (!any || room_is_playing(room) || room_match_count_present(room) < 2)
        return false;
    room_match_start(room, asker);
    return true;
}

void room_match_start(Room *room, Session *asker)
{
    Match *last = room->match;
    room->paused_until = 0;
    if (room->matches) { // a rematch is a choice of opponent
        room->from_queue = false;
        room->unrated = UNRATED_NONE;
    }
    int count = room_match_count_present(room);
    assert(count > 1);
    int seat = room->matches++ % count; // who goes first rotates
    const char *names[GAME_MOST_SEATS];
    LIST_EACH (&room->players, Member, link, member) {
        member->ready = false;
        member->seat = is_present(member) ? seat : NO_SEAT;
        if (member->seat == NO_SEAT)
            continue;
        member->bank_ms = limits_ms(room->sessions->runtime->limits.bank_seconds);
        room->seated[seat] = member;
        member->missed_void = false;
        room->seat_ids[seat] = member->place.player ? member->place.player->id : 0;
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

    room->match->from_queue = room->from_queue;
    if (last)
        match_destroy(last);
    room_touch(room);
    publish(room, 0, NO_SEAT, asker);
}

void room_match_resume(Room *room)
{
    match_clocks_update(room, NO_SEAT, on_timeout);
    room_touch(room);
}

void room_match_report(Member *member, size_t offset, Session *asker)
{
    publish(member->room, offset, member->seat, asker);
    members_review(member->room);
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
