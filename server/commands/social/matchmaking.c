// The queue for an opponent.
#include <math.h>
#include <stdlib.h>

#include "server/commands/social/room_commands.h"
#include "server/commands/social/social.h"
#include "server/remote/remote_home.h"
#include "server/rooms/queue_result.h"
#include "server/rooms/room_match.h"

enum { FIRST_WINDOW = 100, WIDENING_A_SECOND = 50, LOOK_EVERY_MS = 1000, OFFER_AFTER_MS = 10000 };

// Its player always has a session.
typedef struct {
    Place place;
    Sessions *sessions;
    Link link;
    int game;
    uint64_t since;
    bool offered; // a house bot
    Deadline deadline;
} QueueEntry;

typedef struct {
    const char *game;
    int64_t rating, waited_ms;
} Waiting;

#define GAME_FIELD FIELD(Waiting, game, AS_STRING)
#define WAITED_FIELD FIELD(Waiting, waited_ms, AS_INT)

static const Message queued = {MESSAGE("queued", "reply.queued", Waiting, GAME_FIELD)};
static const Message bot_offered = {
    MESSAGE("bot_offered", "push.bot_offered", Waiting, GAME_FIELD)};

static List *queue_of(const Sessions *sessions, int game)
{
    return &sessions->services.queues->of_game[game];
}

static Waiting describe(const QueueEntry *entry)
{
    const Rating *rating =
        &counters_read_standing(&entry->place.player->counters, entry->game)->rating;
    return (Waiting){games[entry->game]->name,
                     lround(rating_glicko(rating, runtime_today(entry->sessions->runtime)).rating),
                     (int64_t)(entry->sessions->runtime->deadlines.now - entry->since)};
}

// One that waits for an answer may be about to get a seat on another node.
static bool is_free(const QueueEntry *entry)
{
    return !entry->place.player->session->task;
}

// The nearest in rating, among those within the window of whichever has waited longer.
static QueueEntry *find_rival(const List *queue, const Waiting *own, const QueueEntry *except)
{
    QueueEntry *nearest = NULL;
    int64_t least = INT64_MAX;
    LIST_EACH (queue, QueueEntry, link, other) {
        Waiting theirs = describe(other);
        int64_t gap = labs(theirs.rating - own->rating);
        int64_t window =
            FIRST_WINDOW + WIDENING_A_SECOND * MAX(own->waited_ms, theirs.waited_ms) / 1000;
        // A node that was cut off may still hold a player who has logged in elsewhere.
        bool is_same = except && other->place.player->id == except->place.player->id;
        if (!is_same && is_free(other) && gap < least && gap <= window) {
            nearest = other;
            least = gap;
        }
    }
    return nearest;
}

static bool pair_here(QueueEntry *entry)
{
    Waiting own = describe(entry);
    QueueEntry *other = find_rival(queue_of(entry->sessions, entry->game), &own, entry);
    if (!other || !is_free(entry) || !room_can_open(entry->sessions))
        return false;
    Player *player = entry->place.player, *rival = other->place.player;
    Room *room = rooms_open_for_two(rival->session, entry->game, false);
    place_leave(player);
    member_add(room, player, false);
    room->from_queue = true;
    room->unrated = queue_result_foresee(player, rival);
    room_match_start(room, NULL);
    return true;
}

static void look_for_rival(Deadline *deadline)
{
    QueueEntry *entry = CONTAINER_OF(deadline, QueueEntry, deadline);
    if (pair_here(entry))
        return;
    Waiting own = describe(entry);
    cluster_send_if_fresh(cluster_of(entry->sessions), &node_message_waiting, &own);
    if (!entry->offered && games[entry->game]->advise && own.waited_ms >= OFFER_AFTER_MS) {
        entry->offered = true;
        session_push(entry->place.player->session, &bot_offered, &own);
    }
    deadline_set(&entry->sessions->runtime->deadlines, deadline, LOOK_EVERY_MS, look_for_rival);
}

static PlaceView view(const Place *place)
{
    return (PlaceView){.role = ROLE_QUEUED, .game = ((const QueueEntry *)place)->game};
}

static void leave(Place *place)
{
    QueueEntry *entry = (QueueEntry *)place;
    deadline_cancel(&entry->sessions->runtime->deadlines, &entry->deadline);
    list_remove(queue_of(entry->sessions, entry->game), &entry->link);
    place_release(place);
    free(entry);
}

static QueueEntry *enqueue(Session *session, int game, int64_t waited_ms)
{
    static const PlaceKind kind = {.view = view, .leave = leave};
    place_leave(session->player);
    QueueEntry *entry = memory_zeroed(sizeof *entry);
    *entry = (QueueEntry){{&kind},
                          session->sessions,
                          .game = game,
                          .since = session->runtime->deadlines.now - (uint64_t)waited_ms,
                          .offered = waited_ms >= OFFER_AFTER_MS + LOOK_EVERY_MS};
    list_append(queue_of(session->sessions, game), &entry->link);
    place_take(&entry->place, session->player);
    return entry;
}

// A proxy is paired at once or not at all. If not, this runs at its home, where the player waits
// on.
static void run_pair(Session *session, const void *request)
{
    const Waiting *waiting = request;
    int game = game_find(waiting->game);
    if (game < 0)
        return;
    QueueEntry *entry = enqueue(session, game, waiting->waited_ms);
    if (!session->peer.is_proxy)
        deadline_set(&session->runtime->deadlines, &entry->deadline, LOOK_EVERY_MS, look_for_rival);
    else if (!pair_here(entry))
        place_leave(session->player);
}

// A pair meets on the node with the lower id, so that two never pass each other on the way.
static void on_waiting(const Delivery *delivery, const void *message)
{
    Sessions *sessions = delivery->sessions;
    int game = game_find(((const Waiting *)message)->game);
    QueueEntry *entry = game < 0 ? NULL : find_rival(queue_of(sessions, game), message, NULL);
    if (!entry)
        return;
    Session *session = entry->place.player->session;
    Waiting own = describe(entry);
    if (delivery->sender > store_epoch(sessions->runtime->store)) {
        cluster_send(cluster_of(sessions), delivery->sender, &node_message_waiting, &own);
    } else if (!session->closing) {
        place_leave(session->player);
        remote_forward(session, delivery->sender, &command_pair, &own, false);
    }
}

const NodeMessage node_message_waiting = {
    NODE_MESSAGE("waiting", Waiting, GAME_FIELD, FIELD(Waiting, rating, AS_INT), WAITED_FIELD),
    on_waiting};

static bool check_queue(const Session *session, const void *request, Refusal *refusal)
{
    int64_t wait = 0;
    for (int game = 0; game < (int)game_count; game++) {
        const Standing *standing = counters_read_standing(&session->player->counters, game);
        wait = MAX(wait, early_exits_wait(&standing->early_exits, runtime_time(session->runtime)));
    }
    if (!wait)
        return rooms_check_openable(session, request, refusal);
    *refusal = (Refusal){
        .kind = &refusal_too_fast, .limit = "queue", .retry_after_ms = (int32_t)wait * 1000};
    return false;
}

static void run_queue(Session *session, const void *request)
{
    int game = command_find_game(session, ((const Waiting *)request)->game);
    if (game < 0)
        return;
    QueueEntry *entry = enqueue(session, game, 0);
    session_reply(session, &queued, &(Waiting){games[game]->name});
    look_for_rival(&entry->deadline);
}

const Command command_queue = {
    .request = REQUEST("queue", Waiting, GAME_FIELD),
    .topic = TOPIC_TOGETHER,
    .check = check_queue,
    .run = run_queue,
    .sends = MESSAGES(&queued, &bot_offered),
};

const Command command_pair = {.request = REQUEST("pair", Waiting, GAME_FIELD, WAITED_FIELD),
                              .internal = true,
                              .run = run_pair};
