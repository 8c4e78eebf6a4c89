#include "server/core/table.h"

#include "server/core/cluster.h"
#include "server/core/holds.h"
#include "server/core/house_bot.h"
#include "server/core/play.h"
#include "server/core/player.h"
#include "server/core/ranking.h"
#include "server/core/shared_match.h"
#include "server/core/table_view.h"
#include "server/core/throttle.h"

bool table_is_seated(const Member *member)
{
    return member->seat != NO_SEAT && member->room->seated[member->seat] == member;
}

static void publish(Room *room, size_t offset, int mover, Session *asker);

static void on_timeout(Deadline *clock)
{
    Member *member = CONTAINER_OF(clock, Member, clock);
    Room *room = member->room;
    if (member->player->stands_in && cluster_is_cut_off(room->arcade)) { // it could not have moved
        deadline_set(&room->arcade->deadlines, clock, limits_ms(room->arcade->limits.turn_seconds),
                     on_timeout);
        return;
    }
    table_withdraw(member, "timeout", NULL);
    table_sweep(room);
}

static void on_bot_turn(Deadline *clock)
{
    Member *member = CONTAINER_OF(clock, Member, clock);
    member->due = true;
    house_bots_think(member->room);
}

void table_play_bot(Member *member, const char *move)
{
    Room *room = member->room;
    Match *match = room->match;
    size_t offset = match->events.length;
    if (shared_match_move(match, member->seat, move, &(Refusal){0}))
        publish(room, offset, member->seat, NULL);
    else
        table_withdraw(member, "resigned", NULL);
    table_sweep(room);
}

// A seat's clock starts when it is first awaited, and again after each of its own moves.
static void wind_clocks(Room *room, int mover)
{
    Deadlines *deadlines = &room->arcade->deadlines;
    LIST_EACH (&room->players, Member, link, member) {
        if (!room_is_playing(room) || !shared_match_awaits(room->match, member->seat)) {
            deadline_cancel(deadlines, &member->clock);
            member->due = false;
        } else if (member->seat != mover && (deadline_is_set(&member->clock) || member->due)) {
            continue;
        } else if (member->player) {
            deadline_set(deadlines, &member->clock, limits_ms(room->arcade->limits.turn_seconds),
                         on_timeout);
        } else {
            deadline_set(deadlines, &member->clock, house_bots_pause_ms(room), on_bot_turn);
        }
    }
}

static void rate(Room *room)
{
    Member *const *seated = room->seated;
    if (room->rated && seated[0] && seated[1])
        ranking_rate(&counters_standing(&seated[0]->player->counters, room->game)->rating,
                     &counters_standing(&seated[1]->player->counters, room->game)->rating,
                     room->match->outcomes[0]);
}

static void tell(Member *member, size_t offset, int mover, Session *asker)
{
    Room *room = member->room;
    Session *session = member_session(member);
    bool settles = table_is_seated(member) && room->match->outcomes[member->seat] != STATUS_PLAYING;
    bool was_out = member->seat != NO_SEAT && !table_is_seated(member);
    BadgeSet earned = 0;
    if (settles)
        room->seated[member->seat] = NULL;
    if (settles && member->player)
        earned = player_keep(member->player, shared_match_keepsake(room->match, member->seat));
    if (member->player)
        player_count_memory(member->player);
    // After its own `over` a seat hears only, with no events, how the match ended.
    if (!session || (was_out && room_is_playing(room)))
        return;
    if (session != asker)
        throttle_add_for_listener(session);
    bool bot_moved = mover != NO_SEAT && room->seated[mover] && !room->seated[mover]->player;
    TableView shown;
    BadgeViews badges;
    table_view_init(&shown, room, member->seat, was_out ? room->match->events.length : offset);
    shown.moved.badges =
        badges_show(&room->arcade->content->badges, &member->player->counters, earned, &badges);
    shown.moved.quiet &= session != asker;
    shown.moved.over &= !member->leaving;
    if (shown.moved.quiet && (shared_match_awaits(room->match, member->seat) || bot_moved))
        shown.moved.seating = (Value){0}; // not worth a line on the screen
    if (session == asker)
        session_reply_saved(session, settles ? member->player : NULL, &play_moved, &shown.moved);
    else
        session_push_saved(session, settles ? member->player : NULL, &play_update, &shown.moved);
    table_view_fini(&shown);
}

static void publish(Room *room, size_t offset, int mover, Session *asker)
{
    wind_clocks(room, mover);
    if (!room_is_playing(room)) {
        rate(room);
        room_stir(room);
    }
    LIST_EACH (&room->players, Member, link, member)
        tell(member, offset, mover, asker);
    if (!room->spectators.subscribers.count)
        return;
    TableView shown;
    table_view_init(&shown, room, NO_SEAT, offset);
    room_tell_spectators(room, (Value){&play_update, &shown.moved}, 0);
    table_view_fini(&shown);
}

void table_start(Room *room, Session *asker)
{
    Arcade *arcade = room->arcade;
    Match *last = room->match;
    room->rated &= !last; // a rematch is a choice of opponent
    int count = (int)room->players.count, seat = room->matches++ % count; // who goes first rotates
    const char *names[GAME_MOST_SEATS];
    LIST_EACH (&room->players, Member, link, member) {
        member->ready = false;
        member->seat = seat;
        room->seated[seat] = member;
        names[seat] = member->name;
        seat = (seat + 1) % count;
    }
    room->match = match_create(&(MatchPlan){
        .id = ++arcade->last_match,
        .game = room->game,
        .mode = room->rules->mode,
        .data = &arcade->content->games[room->game],
        .options = room->options,
        .key = random_fresh_key(&arcade->keys),
        .players = {names, (size_t)count},
    });
    room->match->started_at = arcade_time(arcade);
    LIST_EACH (&room->players, Member, link, member)
        if (member_session(member))
            member_session(member)->match = room->match;
    if (last)
        match_destroy(last);
    room_stir(room);
    publish(room, 0, NO_SEAT, asker);
}

void table_withdraw(Member *member, const char *reason, Session *asker)
{
    Match *match = member->room->match;
    size_t offset = match->events.length;
    shared_match_leave(match, member->seat, reason);
    publish(member->room, offset, NO_SEAT, asker);
}

void table_move(Member *member, const char *move, int32_t turn)
{
    Room *room = member->room;
    Session *session = member_session(member);
    size_t offset = room->match->events.length;
    Refusal refusal = {.kind = &refusal_not_your_turn};
    if (turn != ANY_TURN && turn != shared_match_turn(room->match, member->seat))
        refusal.kind = &refusal_stale_turn;
    else if (shared_match_awaits(room->match, member->seat) &&
             shared_match_move(room->match, member->seat, move, &refusal))
        refusal.kind = NULL;
    if (refusal.kind) {
        session_refuse(session, &refusal);
        return;
    }
    publish(room, offset, member->seat, session);
    table_sweep(room);
}

void table_look(const Member *member, bool with_history)
{
    const Room *room = member->room;
    TableView shown;
    table_view_init(&shown, room, member->seat, with_history ? 0 : room->match->events.length);
    shown.moved.quiet = false;
    if (with_history)
        play_look(member_session(member), &shown.moved);
    else
        session_reply(member_session(member), &play_moved, &shown.moved);
    table_view_fini(&shown);
}

void table_remind(const Member *member)
{
    TableView shown;
    table_view_init(&shown, member->room, member->seat, member->room->match->events.length);
    shown.moved.quiet = false;
    session_push(member_session(member), &play_update, &shown.moved);
    table_view_fini(&shown);
}

static bool may_come_back(const Member *member)
{
    return member->player && (member_session(member) || member->player->linger ||
                              (member->player->registration && table_is_seated(member)));
}

void table_sweep(Room *room)
{
    bool wanted = false;
    LIST_EACH (&room->players, Member, link, member) {
        if (member->player && !may_come_back(member) && !table_is_seated(member)) {
            member_leave(member); // which sweeps the rest
            return;
        }
        wanted |= may_come_back(member);
    }
    if (!wanted) // only guests who finished their race and went
        room_close(room, "empty");
}
