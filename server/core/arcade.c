#include "server/core/arcade.h"

#include "protocol/json_read.h"
#include "server/core/match.h"
#include "server/core/player.h"
#include "server/core/room.h"

void arcade_init(Arcade *arcade)
{
    arcade->last_match = match_id_before_first(store_epoch(arcade->store));
}

void arcade_stop(Arcade *arcade)
{
    arcade->stopping = true;
    // First, so that leaving loses nobody a match.
    while (arcade->rooms)
        room_close(arcade->rooms, "shutdown");
    for (size_t game = 0; game < game_count; game++)
        LIST_EACH (&arcade->queues[game], Member, link, member)
            member_leave(member);
    LIST_EACH (&arcade->sessions, Session, link, session)
        session_dismiss(session, &push_shutdown);
    saver_hurry(arcade);
}

bool arcade_is_idle(const Arcade *arcade)
{
    return !arcade->sessions.count && !arcade->jobs && saver_is_idle(&arcade->saver);
}

void arcade_fini(Arcade *arcade)
{
    saver_fini(arcade);
    while (arcade->registrations)
        player_destroy(arcade->registrations->player);
    deadlines_fini(&arcade->deadlines);
    buffer_fini(&arcade->typed);
    buffer_fini(&arcade->rendered);
    buffer_fini(&arcade->pushed);
    json_read_release();
}

int64_t arcade_time(const Arcade *arcade)
{
    return arcade->host.unix_time(arcade->host.context);
}

int32_t arcade_today(const Arcade *arcade)
{
    return (int32_t)(arcade_time(arcade) / SECONDS_A_DAY);
}

void arcade_submit(Arcade *arcade, Lane lane, Job *job)
{
    arcade->jobs++;
    arcade->hashes += lane == LANE_HASH;
    arcade->host.submit(arcade->host.context, lane, job);
}

void arcade_job_done(Arcade *arcade, Lane lane)
{
    arcade->jobs--;
    arcade->hashes -= lane == LANE_HASH;
}
