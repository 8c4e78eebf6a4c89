#include "server/core/arcade.h"

#include "protocol/json_read.h"
#include "server/core/away.h"
#include "server/core/cluster.h"
#include "server/core/linger.h"
#include "server/core/match.h"
#include "server/core/player.h"
#include "server/core/room.h"
#include "server/core/sanctions.h"
#include "server/core/stand_in.h"

bool arcade_init(Arcade *arcade, Buffer *error)
{
    arcade->last_match = match_id_before_first(store_epoch(arcade->store));
    memory_budget_init(arcade);
    arcade->opened_at = arcade_time(arcade);
    arcade->ledger.salt = random_fresh_key(&arcade->keys);
    if (!cluster_open(arcade, error)) // first, so that no news of a ban is missed
        return false;
    if (sanctions_read(arcade->store, arcade->opened_at, &arcade->sanctions) != STORE_OK)
        buffer_append_string(error, store_error(arcade->store));
    return !error->length;
}

void arcade_stop(Arcade *arcade)
{
    arcade->stopping = true;
    // First, so that leaving loses nobody a match.
    while (arcade->rooms)
        room_close(arcade->rooms, "shutdown");
    while (arcade->busy_channels.count)
        channels_deliver(arcade);
    for (size_t game = 0; game < game_count; game++)
        LIST_EACH (&arcade->queues[game], Member, link, member)
            member_leave(member);
    LIST_EACH (&arcade->sessions, Session, link, session)
        session_dismiss(session, &push_shutdown);
    LIST_EACH (&arcade->backstage, Session, link, session) {
        if (session->peer.stands_in) // its player stays connected elsewhere
            session_wake(session);
        else
            session_dismiss(session, &push_shutdown);
    }
    lingers_end(arcade);
    saver_hurry(arcade);
}

bool arcade_is_idle(const Arcade *arcade)
{
    for (int lane = 0; lane < LANES; lane++)
        if (arcade->jobs[lane] && lane != LANE_POST) // which goes on until the cluster is left
            return false;
    return !arcade->sessions.count && !arcade->backstage.count && !arcade->inquiries.count &&
           !arcade->busy_channels.count && saver_is_idle(&arcade->saver);
}

void arcade_fini(Arcade *arcade)
{
    saver_fini(arcade);
    for (size_t i = 0; i < ARCADE_NAME_BUCKETS; i++)
        while (arcade->by_name[i])
            player_destroy(arcade->by_name[i]);
    aways_forget_node(arcade, POST_EVERYBODY);
    cluster_fini(arcade);
    if (arcade->reloaded)
        content_release(arcade->reloaded);
    buffer_fini(&arcade->meter.refusals);
    ledger_fini(&arcade->ledger);
    buffer_fini(&arcade->sanctions);
    deadlines_fini(&arcade->deadlines);
    buffer_fini(&arcade->typed);
    buffer_fini(&arcade->rendered);
    buffer_fini(&arcade->pushed);
    json_read_release();
}

void arcade_serve_woken(Arcade *arcade, void (*serve)(Session *session))
{
    if (arcade->busy_channels.count)
        channels_deliver(arcade);
    for (size_t turns = arcade->woken.count; turns > 0 && arcade->woken.first; turns--) {
        Session *session = LIST_ITEM(arcade->woken.first, Session, woken);
        list_remove(&arcade->woken, &session->woken);
        (session->peer.stands_in ? stand_in_serve : serve)(session);
    }
}

int64_t arcade_time(const Arcade *arcade)
{
    return arcade->host.unix_time(arcade->host.context);
}

int32_t arcade_today(const Arcade *arcade)
{
    return (int32_t)(arcade_time(arcade) / SECONDS_A_DAY);
}
