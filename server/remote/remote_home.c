#include "server/remote/remote_home.h"

#include "protocol/message_copy.h"
#include "server/match/match_view.h"
#include "server/players/player_matches.h"
#include "server/players/results.h"
#include "server/rooms/match_update.h"
#include "server/rooms/room_match.h"
#include "server/session/abuse_limits.h"
#include "server/session/followers.h"
#include "server/session/large_reply.h"
#include "server/session/throttle.h"

enum { LOOK_FOR_OUTAGE_MS = 1000 };

const Message refusal_unanswered = {REFUSAL("store_failed", "error.unanswered")};

typedef struct {
    Task task;
    struct RemotePlace *remote;
    Deadline deadline;
    int64_t number;
    const Command *command;
    MessageCopy request;
    char former_room[ROOM_CODE_SIZE]; // that it is to come back to
    bool guessed, redraws;
    const Value *large_reply; // inside on_report() only
    size_t bytes;             // of that
} PendingRequest;

typedef struct RemotePlace {
    Place place; // without a player until it has a place there
    Sessions *sessions;
    int64_t id, node;
    PendingRequest *pending;
    PlaceView view;
    int late_replies; // that are still to come, to requests that were refused as unanswered
    bool outdated;    // the proxy has yet to hear of a change
    UT_hash_handle hh;
} RemotePlace;

static void run_here_instead(Task *task)
{
    const PendingRequest *pending = (PendingRequest *)task;
    if (*pending->former_room)
        room_tell_closed(task->session, pending->former_room, "cut_off", false);
    else if (pending->command->is_chat && pending->command->route == ROUTE_ROOM) // not to the lobby
        session_refuse_as(task->session, &refusal_not_in_room, "");
    else
        command_execute(task->session, pending->command, pending->request.value.object);
}

static void resume(PendingRequest *pending, TaskFn *then)
{
    deadline_cancel(&pending->task.runtime->deadlines, &pending->deadline);
    task_resume(&pending->task, then);
}

static void destroy(RemotePlace *remote)
{
    PendingRequest *unanswered = remote->pending;
    HASH_DEL(remote->sessions->services.remote->places, remote);
    place_release(&remote->place);
    free(remote);
    if (unanswered)
        resume(unanswered, run_here_instead);
}

static void end_proxy(RemotePlace *remote, ProxyEnd end)
{
    end.proxy = remote->id;
    cluster_send(cluster_of(remote->sessions), remote->node, &node_message_end, &end);
    destroy(remote);
}

static void send_identity(RemotePlace *remote, const Player *player)
{
    remote->outdated = false;
    Buffer counters = {0};
    counters_write_all(&player->counters, &counters);
    ProxyIdentity identity = {.proxy = remote->id,
                              .player = player->id,
                              .name = player_name(player),
                              .counters = buffer_string(&counters),
                              .begins = !remote->place.player,
                              .bot = player_is_bot(player),
                              .ignored = BUFFER_SPAN(&player->ignored, int64_t)};
    cluster_send(cluster_of(remote->sessions), remote->node, &node_message_identity, &identity);
    buffer_fini(&counters);
}

static PlaceView view(const Place *place)
{
    return ((const RemotePlace *)place)->view;
}

static void leave(Place *place)
{
    end_proxy((RemotePlace *)place, (ProxyEnd){.leaves = true});
}

static void disconnect(Place *place)
{
    end_proxy((RemotePlace *)place, (ProxyEnd){.may_return = place->player->grace != NULL});
}

// While nothing gets through, one change is enough to remember.
static void update(Place *place)
{
    RemotePlace *remote = (RemotePlace *)place;
    remote->outdated = true;
    if (!cluster_is_cut_off(cluster_of(remote->sessions)))
        send_identity(remote, place->player);
}

static void forward(Place *place, const Command *command, const void *request)
{
    remote_forward(place->player->session, ((RemotePlace *)place)->node, command, request, false);
}

static const PlaceKind remote_kind = {
    .view = view, .leave = leave, .disconnect = disconnect, .update = update, .forward = forward};

static RemotePlace *remote_place_of(const Player *player)
{
    return player->place && player->place->kind == &remote_kind ? (RemotePlace *)player->place
                                                                : NULL;
}

void remote_suspend(Player *player)
{
    if (remote_place_of(player))
        end_proxy(remote_place_of(player), (ProxyEnd){.may_return = true});
}

static void refuse_unanswered(Task *task)
{
    session_refuse_as(task->session, &refusal_unanswered, "");
}

// The player's input must not wait out an outage of the store.
static void look_for_outage(Deadline *deadline)
{
    PendingRequest *pending = CONTAINER_OF(deadline, PendingRequest, deadline);
    RemotePlace *remote = pending->remote;
    if (!cluster_is_cut_off(cluster_of(remote->sessions))) {
        deadline_set(&pending->task.runtime->deadlines, deadline, LOOK_FOR_OUTAGE_MS,
                     look_for_outage);
    } else if (!remote->place.player) {
        end_proxy(remote, (ProxyEnd){.leaves = pending->command->sends != NULL});
    } else {
        remote->pending = NULL;
        remote->late_replies++;
        task_resume(&pending->task, refuse_unanswered);
    }
}

static void pending_fini(Task *task)
{
    message_copy_fini(&((PendingRequest *)task)->request);
}

void remote_forward(Session *session, int64_t node, const Command *command, const void *request,
                    bool guessed)
{
    Remote *all = session->sessions->services.remote;
    Cluster *cluster = cluster_of(session->sessions);
    if (cluster_is_cut_off(cluster) && command->sends) {
        session_refuse_as(session, &refusal_store_failed, "");
        return;
    }
    RemotePlace *remote = remote_place_of(session->player);
    if (!remote || remote->node != node) {
        remote = memory_zeroed(sizeof *remote);
        *remote = (RemotePlace){
            {&remote_kind}, session->sessions, ++all->last_id, node, .outdated = true};
        HASH_ADD(hh, all->places, id, sizeof remote->id, remote);
    }
    if (remote->outdated)
        send_identity(remote, session->player);
    PendingRequest *pending = remote->pending = task_create(session, sizeof *pending, pending_fini);
    pending->number = ++all->last_id;
    pending->command = command;
    pending->request = message_copy((Value){&command->request, request});
    pending->guessed = guessed;
    pending->remote = remote;
    deadline_set(&session->runtime->deadlines, &pending->deadline, LOOK_FOR_OUTAGE_MS,
                 look_for_outage);
    task_pause(&pending->task, NULL);
    cluster_send(cluster, node, &node_message_request,
                 &(ProxyRequest){remote->id, pending->number, pending->request.value});
}

static void take_view(RemotePlace *remote, Session *session, const ProxyReport *report)
{
    Player *player = session->player;
    const PlaceView *place = &report->place;
    bool moved = strcmp(place->room, remote->view.room) != 0;
    bool another_match = moved || strcmp(place->match.text, remote->view.match.text) != 0;
    remote->view = *place;
    remote->view.game = MAX(game_find(report->game), 0);
    if (place->role == ROLE_NONE)
        return;
    if (moved && *place->room && remote->pending && remote->pending->guessed)
        abuse_give_back_room_code(session);
    if (another_match && (place->role == ROLE_PLAYER || !player_live_match(player)))
        player->current = NULL;
    if (remote->place.player)
        return;
    place_leave(player);
    place_take(&remote->place, player);
}

static void keep_match(Player *player, const Match *match, const ProxyReport *report)
{
    if (report->seat < 0 || report->seat >= match->seats ||
        match->outcomes[report->seat] == STATUS_PLAYING)
        return;
    results_keep_far_match(player, match_seat_copy(match, report->seat), report->stored);
}

static void finish_request(Task *task)
{
    const PendingRequest *pending = (PendingRequest *)task;
    if (pending->large_reply)
        large_reply_send_copy(task->session, *pending->large_reply, pending->bytes);
    else if (pending->redraws)
        session_redraw(task->session);
}

// A large reply comes in a report of its own.
static void relay(Session *session, const Relayed *item, PendingRequest *pending, size_t bytes)
{
    if (item->kind == RELAY_REDRAW && pending) {
        pending->redraws = true;
    } else if (item->kind == RELAY_REFUSAL && item->value.message) {
        Refusal refusal = *(const Refusal *)item->value.object;
        refusal.kind = item->value.message;
        session_refuse(session, &refusal);
    } else if (item->kind == RELAY_REPLY && pending && bytes > 2 * (size_t)LARGE_REPLY_BYTES) {
        pending->large_reply = &item->value;
        pending->bytes = bytes;
    } else if (item->value.message) {
        session_relay(session, item->value, item->kind == RELAY_REPLY, item->unsaved);
    }
}

// Its request has had its one reply, so what it did comes as a push.
static void relay_late_reply(RemotePlace *remote, Session *session, const Relayed *item)
{
    remote->late_replies--;
    if (item->value.message == &play_moved)
        session_relay(session, (Value){&play_update, item->value.object}, false, item->unsaved);
}

static void on_report(const Delivery *delivery, const void *message)
{
    const ProxyReport *report = message;
    RemotePlace *remote;
    HASH_FIND(hh, delivery->sessions->services.remote->places, &report->proxy, sizeof report->proxy,
              remote);
    if (!remote) {
        if (!report->over)
            cluster_send(cluster_of(delivery->sessions), delivery->sender, &node_message_end,
                         &(ProxyEnd){report->proxy});
        return;
    }
    PendingRequest *pending = remote->pending;
    Session *session = remote->place.player ? remote->place.player->session
                       : pending            ? pending->task.session
                                            : NULL;
    if (!session || session->closing) {
        end_proxy(remote, (ProxyEnd){0});
        return;
    }
    session->sessions->throttle_ms = (uint64_t)report->throttle_ms;
    throttle_apply(session);
    if (delivery->match)
        keep_match(session->player, delivery->match, report);
    if (!report->stored) // or else its node has told us to read them back
        results_take_changes(session->player, report->changes, false);
    take_view(remote, session, report);
    for (size_t i = 0; i < report->output.count; i++) {
        const Relayed *item = (const Relayed *)report->output.items + i;
        if (remote->late_replies && (item->kind == RELAY_REPLY || item->kind == RELAY_REFUSAL))
            relay_late_reply(remote, session, item);
        else
            relay(session, item, pending, delivery->bytes);
    }
    bool answered = pending && (report->answered == pending->number || pending->large_reply);
    if (answered)
        remote->pending = NULL;
    if (report->over)
        destroy(remote);
    if (answered)
        resume(pending, finish_request);
}

// What a login's reply says of a room on its own node comes as pushes from another.
static void run_rejoin(Session *session, const void *request)
{
    (void)request;
    const Member *member = member_rejoin(session, NULL);
    if (member && room_is_playing(member->room))
        room_match_show(member, &play_update);
    if (!session->peer.is_proxy)
        session_redraw(session);
}

const Command command_rejoin = {
    .request = EMPTY_REQUEST("rejoin"), .internal = true, .run = run_rejoin};

// The seat of a registered player has waited for it, unless its room has gone with its node.
static void give_up(RemotePlace *remote, bool room_remains)
{
    PlaceView lost = remote->view;
    int64_t node = remote->node;
    Player *player = remote->place.player;
    Session *session = player ? player->session : NULL;
    bool may_return = room_remains && session && player->registration && lost.seated &&
                      !session->closing && (!session->task || remote->pending);
    remote->view = (PlaceView){0};
    if (player) // its last result may have been stored without a word
        saver_refresh(player);
    if (may_return && remote->pending) {
        PendingRequest *pending = remote->pending;
        remote->pending = NULL;
        resume(pending, refuse_unanswered);
    }
    if (session && *lost.room && !may_return)
        room_tell_closed(session, lost.room, room_remains ? "cut_off" : "shutdown",
                         lost.playing && !room_remains);
    else if (session && !*lost.room)
        session_push(session, &push_watch_ended, NULL);
    destroy(remote);
    if (!may_return)
        return;
    remote_forward(session, node, &command_rejoin, NULL, false);
    SET_STRING(((PendingRequest *)session->task)->former_room, lost.room);
}

// Ending one may run a command, which may end others, or begin a new one with the same node.
void remote_places_forget_node(Sessions *sessions, int64_t node, bool keeps_its_rooms)
{
    Remote *all = sessions->services.remote;
    Buffer ids = {0};
    for (const RemotePlace *remote = all->places; remote; remote = remote->hh.next)
        if (remote->node == node || node == NODE_ALL)
            *BUFFER_PUSH(&ids, int64_t) = remote->id;
    BUFFER_EACH (&ids, int64_t, id) {
        RemotePlace *remote;
        HASH_FIND(hh, all->places, id, sizeof *id, remote);
        if (remote)
            give_up(remote, keeps_its_rooms);
    }
    buffer_fini(&ids);
}

const Message relayed_part = {PART(Relayed, FIELD(Relayed, kind, AS_INT),
                                   FIELD(Relayed, value, AS_VALUE),
                                   FIELD(Relayed, unsaved, AS_BOOL))};
static const Message place_part = {PART(
    PlaceView,
    FIELD(PlaceView, role, AS_ENUM(NAMES("none", "player", "spectator", "queued", "follower"))),
    FIELD(PlaceView, room, AS_CHARS), FIELD(PlaceView, private, AS_BOOL),
    FIELD(PlaceView, playing, AS_BOOL), FIELD(PlaceView, seated, AS_BOOL),
    FIELD(PlaceView, finished, AS_BOOL), FIELD_NAMED("match", PlaceView, match.text, AS_CHARS))};

#define REPORT(output_field)                                                                  \
    NODE_MESSAGE("report", ProxyReport, FIELD(ProxyReport, proxy, AS_INT), output_field,      \
                 FIELD(ProxyReport, changes, AS_STRING), FIELD(ProxyReport, game, AS_STRING), \
                 FIELD(ProxyReport, place, AS_OBJECT(place_part)),                            \
                 FIELD(ProxyReport, seat, AS_INT), FIELD(ProxyReport, throttle_ms, AS_INT),   \
                 FIELD(ProxyReport, stored, AS_BOOL), FIELD(ProxyReport, answered, AS_INT),   \
                 FIELD(ProxyReport, over, AS_BOOL))

const NodeMessage node_message_report = {REPORT(FIELD(ProxyReport, output, AS_LIST(relayed_part))),
                                         on_report};
const NodeMessage node_message_packed_report = {
    REPORT(FIELD_NAMED("output", ProxyReport, packed, AS_JSON))};
