#include "server/core/house_bot.h"

#include <stdlib.h>
#include <sys/param.h>

#include "server/core/player.h"
#include "server/core/shared_match.h"
#include "server/core/table.h"

enum { PAUSE_MS = 700, HURRIED_PAUSE_MS = 10, HURRIED_RANKS = 3, SPECTATORS_ASKED = 16 };

typedef struct Thought {
    Job job;
    Room *room; // NULL once it has closed
    Match *match;
    int seat;
    Strength strength;
    Key whim;
    char move[ADVICE_SIZE];
} Thought;

// The bots' time is the host's.
static Quota *quota_of(const Room *room)
{
    return room_host(room)->player->charge.quota;
}

// Once only bots still race, nobody needs time to follow them, but they slow down as they cost
// more.
uint64_t house_bots_pause_ms(const Room *room)
{
    if (!room->rules->own_pace || room->spectators.subscribers.count > CHANNEL_AT_ONCE)
        return PAUSE_MS;
    LIST_EACH (&room->players, Member, link, member)
        if (member->player && shared_match_awaits(room->match, member->seat))
            return PAUSE_MS;
    int rank = MAX(quota_rank(quota_of(room), LANE_THINK), quota_rank(quota_of(room), QUOTA_LOOP));
    return MIN((uint64_t)HURRIED_PAUSE_MS << MAX(rank - HURRIED_RANKS, 0), PAUSE_MS);
}

static bool has_audience(const Room *room)
{
    LIST_EACH (&room->players, Member, link, member)
        if (member_session(member) ||
            (member->player && member->player->registration && table_is_seated(member)))
            return true;
    int asked = 0;
    LIST_EACH (&room->spectators.subscribers, Member, subscription.link, member)
        if (member_session(member) || ++asked == SPECTATORS_ASKED)
            return true;
    return false;
}

static void think(Job *job)
{
    Thought *thought = CONTAINER_OF(job, Thought, job);
    const Match *match = thought->match;
    GameScratch view;
    Random random = random_stream(&thought->whim, 0, 0);
    const DataTable *data = job->content->games[match->game].tables;
    games[match->game]->advise(&(Advice){shared_match_view(match, thought->seat, &view).object,
                                         data, thought->strength, &random},
                               thought->move);
}

static bool is_still_wanted(const Thought *thought)
{
    const Match *match = thought->room->match;
    return match->id == thought->match->id && shared_match_awaits(match, thought->seat) &&
           shared_match_turn(match, thought->seat) ==
               shared_match_turn(thought->match, thought->seat);
}

static void on_thought(Job *job)
{
    Thought *thought = CONTAINER_OF(job, Thought, job);
    Room *room = thought->room;
    if (room) {
        Member *mover = is_still_wanted(thought) ? room->seated[thought->seat] : NULL;
        if (mover)
            mover->due = false;
        room->thought = NULL;
        house_bots_think(room); // first, since the move may close the room
        if (mover)
            table_play_bot(mover, thought->move);
    }
    match_destroy(thought->match);
    free(thought);
}

void house_bots_think(Room *room)
{
    if (!room || room->thought)
        return;
    const Member *next = NULL;
    LIST_EACH (&room->players, Member, link, member)
        if (member->due && (!next || member->clock.due < next->clock.due))
            next = member;
    if (!next || !has_audience(room))
        return;
    const Match *match = room->match;
    Thought thought = {
        .job = {.run = think, .done = on_thought},
        .room = room,
        .match = match_copy(match, match->events.length, match->moves.length),
        .seat = next->seat,
        .strength = next->strength,
        .whim = random_fresh_key(&room->arcade->keys),
    };
    room->thought = memory_copy(&thought, sizeof thought);
    job_submit(room->arcade, &room->thought->job, LANE_THINK, quota_of(room));
}

void house_bots_stop(Room *room)
{
    if (!room->thought)
        return;
    room->thought->room = NULL;
    job_cancel(&room->thought->job);
    room->thought = NULL;
}
