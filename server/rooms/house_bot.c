#include "server/rooms/house_bot.h"

#include <stdlib.h>
#include <sys/param.h>

#include "server/match/match_view.h"
#include "server/rooms/room_match.h"

enum { PAUSE_MS = 700, HURRIED_PAUSE_MS = 10, HURRIED_RANKS = 3, SPECTATORS_ASKED = 16 };

typedef struct BotJob {
    Job job;
    Room *room; // NULL once it has closed
    Match *match;
    int seat;
    Strength strength;
    Key key;
    char move[ADVICE_SIZE];
} BotJob;

// The bots' time is the host's, or that of the last person to leave.
static Quota *quota_of(const Room *room)
{
    const Member *host = room_host(room);
    return host ? host->place.player->charge.quota : room->charge.quota;
}

// Once only bots still race, nobody needs time to follow them, but they slow down as they cost
// more.
uint64_t house_bots_pause_ms(const Room *room)
{
    if (!room->rules->own_pace || room->spectators.subscribers.count > CHANNEL_AT_ONCE)
        return PAUSE_MS;
    LIST_EACH (&room->players, Member, link, member)
        if (member->place.player && match_awaits(room->match, member->seat))
            return PAUSE_MS;
    int rank = MAX(quota_rank(quota_of(room), LANE_THINK), quota_rank(quota_of(room), QUOTA_LOOP));
    return MIN((uint64_t)HURRIED_PAUSE_MS << MAX(rank - HURRIED_RANKS, 0), PAUSE_MS);
}

static bool has_audience(const Room *room)
{
    if (room->departed)
        return true;
    LIST_EACH (&room->players, Member, link, member)
        if (member_session(member) || (member->place.player && member->place.player->registration &&
                                       member_is_seated(member)))
            return true;
    int asked = 0;
    LIST_EACH (&room->spectators.subscribers, Member, subscription.link, member)
        if (member_session(member) || ++asked == SPECTATORS_ASKED)
            return true;
    return false;
}

static void think(Job *job)
{
    BotJob *bot_job = CONTAINER_OF(job, BotJob, job);
    const Match *match = bot_job->match;
    GameScratch view;
    Random random = random_stream(&bot_job->key, 0, 0);
    const DataTable *data = job->content->games[match->game].tables;
    games[match->game]->advise(
        &(Advice){match_view(match, bot_job->seat, &view).object, data, bot_job->strength, &random},
        bot_job->move);
}

static bool is_still_wanted(const BotJob *bot_job)
{
    const Match *match = bot_job->room->match;
    return match->id == bot_job->match->id && match_awaits(match, bot_job->seat) &&
           match_turn(match, bot_job->seat) == match_turn(bot_job->match, bot_job->seat);
}

static void on_move_chosen(Job *job)
{
    BotJob *bot_job = CONTAINER_OF(job, BotJob, job);
    Room *room = bot_job->room;
    if (room) {
        Member *mover = is_still_wanted(bot_job) ? room->seated[bot_job->seat] : NULL;
        if (mover)
            mover->due = false;
        room->bot_job = NULL;
        house_bots_think(room); // first, since the move may close the room
        if (mover)
            room_match_play_bot(mover, bot_job->move);
    }
    match_destroy(bot_job->match);
    free(bot_job);
}

void house_bots_think(Room *room)
{
    if (room->bot_job)
        return;
    const Member *next = NULL;
    LIST_EACH (&room->players, Member, link, member)
        if (member->due && (!next || member->clock.due < next->clock.due))
            next = member;
    if (!next || !has_audience(room))
        return;
    const Match *match = room->match;
    BotJob bot_job = {
        .job = {.run = think, .done = on_move_chosen},
        .room = room,
        .match = match_copy(match, match->events.length, match->moves.length),
        .seat = next->seat,
        .strength = next->strength,
        .key = random_fresh_key(&room->sessions->runtime->keys),
    };
    room->bot_job = memory_copy(&bot_job, sizeof bot_job);
    job_submit(room->sessions->runtime, &room->bot_job->job, LANE_THINK, quota_of(room));
}

void house_bots_stop(Room *room)
{
    if (!room->bot_job)
        return;
    room->bot_job->room = NULL;
    job_cancel(&room->bot_job->job);
    room->bot_job = NULL;
}
