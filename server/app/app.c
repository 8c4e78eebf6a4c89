#include "server/app/app.h"

#include "protocol/json_read.h"
#include "server/app/registry.h"
#include "server/commands/account/account_load.h"
#include "server/commands/admin/admin.h"
#include "server/players/kept_guests.h"
#include "server/remote/remote_home.h"
#include "server/remote/remote_proxy.h"
#include "server/rooms/room_loader.h"
#include "server/rooms/room_saver.h"
#include "server/session/commit_wait.h"
#include "server/session/sanctions.h"

static Sessions *sessions_of(Players *players)
{
    return &CONTAINER_OF(players, App, players)->sessions;
}

static void on_evicted(Player *player)
{
    if (player->session)
        session_evict(player->session);
}

static void on_lease_lost(Player *player)
{
    commit_wait_forfeit(sessions_of(player->players), player->id);
    account_load_lose(player);
}

static void on_written_for_others(Players *players, Span ids)
{
    account_load_tell_written(sessions_of(players), ids);
}

static void add_parts(Players *players)
{
    room_saver_add_changes(rooms_of(sessions_of(players)));
}

static void on_batch_ended(Players *players)
{
    commit_wait_release(sessions_of(players));
    tasks_resume_after_save(sessions_of(players));
}

static void on_node_gone(Sessions *sessions, int64_t node, bool keeps_its_rooms)
{
    rpcs_stop_awaiting(sessions);
    proxies_forget_node(sessions, node);
    remote_places_forget_node(sessions, node, keeps_its_rooms);
}

// Its rooms were declared void, its players may be elsewhere, and it has missed messages.
static void on_rejoined(Sessions *sessions)
{
    rooms_close_all(rooms_of(sessions));
    for (Registration *each = sessions->players->by_name; each; each = each->hh.next)
        saver_refresh(each->player);
    cluster_send(cluster_of(sessions), NODE_HERE, &node_message_sanctions, NULL);
}

static bool load(App *app)
{
    const Runtime *runtime = &app->runtime;
    if (sanctions_read(runtime->store, runtime->started_at, &app->sessions.sanctions) != STORE_OK)
        return false;
    return !app->rooms.are_stored || (kept_guests_load(&app->players) == STORE_OK &&
                                      room_loader_load_all(&app->sessions) == STORE_OK);
}

bool app_init(App *app, Buffer *error)
{
    static const PlayerHooks player_hooks = {on_evicted, on_lease_lost, on_written_for_others,
                                             add_parts, on_batch_ended};
    Runtime *runtime = &app->runtime;
    runtime->started_at = runtime_time(runtime);
    memory_budget_init(runtime);
    app->players = (Players){runtime, &player_hooks};
    rescore_init(&app->rescore, runtime);
    app->rpcs = (Rpcs){registry_rpc_methods};
    app->sessions = (Sessions){runtime,
                               &app->players,
                               {.commands = registry_commands,
                                .admin_commands = admin_commands,
                                .rpcs = &app->rpcs,
                                .rooms = &app->rooms,
                                .remote = &app->remote,
                                .queues = &app->queues,
                                .house_scores = &app->house_scores}};
    // Before the bans are read, so that no news of one is missed.
    ClusterSetup setup = {registry_node_messages, registry_node_types(), on_node_gone, on_rejoined};
    app->sessions.services.cluster = app->cluster = cluster_create(&app->sessions, &setup, error);
    app->rooms.are_stored = cluster_slot(app->cluster) < 0;
    if (!error->length && !load(app))
        buffer_append_string(error, store_error(runtime->store));
    return !error->length;
}

void app_stop(App *app)
{
    Sessions *sessions = &app->sessions;
    app->runtime.stopping = true;
    rooms_suspend_all(&app->rooms); // first, so that leaving loses nobody a match
    if (app->rooms.are_stored)
        kept_guests_save(&app->players);
    while (sessions->busy_channels.count)
        channels_deliver(sessions);
    LIST_EACH (&sessions->all, Session, link, session) {
        if (session->player && place_view(session->player).role == ROLE_QUEUED)
            place_leave(session->player);
        session_dismiss(session, &push_shutdown);
    }
    LIST_EACH (&sessions->internal, Session, link, session) {
        if (session->peer.is_proxy) // its player stays connected elsewhere
            session_wake(session);
        else
            session_dismiss(session, &push_shutdown);
    }
    grace_end_all(&app->players.disconnected);
    saver_hurry(&app->players);
}

bool app_is_idle(const App *app)
{
    for (int lane = 0; lane < LANES; lane++)
        if (app->runtime.jobs[lane] && lane != LANE_BUS) // which goes on until the cluster is left
            return false;
    const Sessions *sessions = &app->sessions;
    return !sessions->all.count && !sessions->internal.count && !sessions->busy_channels.count &&
           !app->rpcs.pending.count && saver_is_idle(&app->players.saver);
}

void app_fini(App *app)
{
    Runtime *runtime = &app->runtime;
    remote_places_forget_node(&app->sessions, NODE_ALL, false);
    cluster_destroy(app->cluster);
    saver_fini(&app->players);
    rescore_fini(&app->rescore);
    buffer_fini(&app->players.earlier_epochs);
    buffer_fini(&app->sessions.sanctions);
    buffer_fini(&app->sessions.rendered);
    buffer_fini(&app->sessions.pushed);
    if (runtime->reloaded)
        content_release(runtime->reloaded);
    buffer_fini(&runtime->meter.refusals);
    address_limits_fini(&runtime->addresses);
    deadlines_fini(&runtime->deadlines);
    json_read_release();
}
