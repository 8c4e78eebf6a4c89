#include "server/rooms/match_clocks.h"

#include "server/cluster/cluster.h"
#include "server/rooms/house_bot.h"

static void on_bot_turn(Deadline *clock)
{
    Member *member = CONTAINER_OF(clock, Member, clock);
    member->due = true;
    house_bots_think(member->room);
}

uint64_t match_clocks_bank_ms(const Member *member)
{
    uint64_t now = member->room->sessions->runtime->deadlines.now;
    uint64_t used = member->clock_runs ? now - MIN(member->awaited_since, now) : 0;
    return member->bank_ms - MIN(used, member->bank_ms);
}

static void start_turn(Member *member, DeadlineFn *on_timeout)
{
    Runtime *runtime = member->room->sessions->runtime;
    member->clock_runs = true;
    member->awaited_since = MAX(runtime->deadlines.now, member->room->paused_until);
    deadline_set(&runtime->deadlines, &member->clock,
                 member->awaited_since - runtime->deadlines.now +
                     MIN(limits_ms(runtime->limits.turn_seconds), member->bank_ms),
                 on_timeout);
}

// A seat's clock starts when it is first awaited, and again after each of its own moves.
void match_clocks_update(Room *room, int mover, DeadlineFn *on_timeout)
{
    Deadlines *deadlines = &room->sessions->runtime->deadlines;
    LIST_EACH (&room->players, Member, link, member) {
        bool awaited = room_is_playing(room) && room->paused_until != DEADLINE_NEVER &&
                       match_awaits(room->match, member->seat);
        if (awaited && member->seat != mover && (deadline_is_set(&member->clock) || member->due))
            continue;
        member->bank_ms = match_clocks_bank_ms(member);
        member->clock_runs = member->due = false;
        if (!awaited)
            deadline_cancel(deadlines, &member->clock);
        else if (member->place.player)
            start_turn(member, on_timeout);
        else
            deadline_set(deadlines, &member->clock, house_bots_pause_ms(room), on_bot_turn);
    }
}

unsigned match_clocks_take_overdue(Room *room, DeadlineFn *on_timeout)
{
    unsigned seats = 0;
    LIST_EACH (&room->players, Member, link, member) {
        if (!member->clock_runs || member->clock.due > room->sessions->runtime->deadlines.now)
            continue;
        // It could not have moved, so the turn starts again and costs nothing.
        if (member->place.player->is_proxy && cluster_is_cut_off(cluster_of(room->sessions)))
            start_turn(member, on_timeout);
        else
            seats |= 1U << member->seat;
    }
    return seats;
}
