#include "server/rooms/departed.h"

#include "server/match/match_view.h"
#include "server/players/player_matches.h"
#include "server/session/send.h"
#include "server/session/task.h"

typedef struct {
    MatchName match;
    const char *game;
    const char *outcome; // a status, or "void"
    Span badges;
} RaceDecided;

// For the node that has the player now, together with the match.
typedef struct {
    int64_t player;
    int32_t seat;
    const char *changes;
    bool stored;
} CountedElsewhere;

typedef struct {
    Task task;
    Departed departed;
    QueueResult result;
    Match *match, *copy; // the second is for the other nodes
    Account account;     // without a name if the player is a guest
    Counters counters;
    Buffer changes;
} FarResult;

const Message push_race_decided = {
    MESSAGE("race_decided", "push.race_decided", RaceDecided,
            FIELD_NAMED("match", RaceDecided, match.text, AS_CHARS),
            FIELD(RaceDecided, game, AS_STRING), FIELD(RaceDecided, outcome, AS_STRING),
            FIELD(RaceDecided, badges, AS_LIST(badge_part), .optional = true))};

void departed_add(Member *member)
{
    Room *room = member->room;
    Player *player = member->place.player;
    player->awaited_results += player->listed;
    room->seated[member->seat] = NULL;
    *BUFFER_PUSH(&room->departed, Departed) = (Departed){
        member->seat, player->id, counters_read_standing(&player->counters, room->game)->rating};
}

static void tell(Player *player, RaceDecided decided, BadgeSet earned)
{
    BadgeViews badges;
    decided.badges =
        badges_show(&player->players->runtime->content->badges, &player->counters, earned, &badges);
    if (player->session)
        session_push_saved(player->session, player, &push_race_decided, &decided);
}

static RaceDecided describe(const Match *match, int seat)
{
    return (RaceDecided){match_name(match->id), games[match->game]->name,
                         status_names[match->outcomes[seat]]};
}

static void release(Player *player)
{
    player->awaited_results -= player->awaited_results > 0;
    player_release(player);
}

static void count_here(Player *player, Match *match, const QueueResult *result)
{
    RaceDecided decided = describe(match, match->seat);
    tell(player, decided, results_count(player, match, 0, result));

    release(player);
}

static void on_counted_elsewhere(const Delivery *delivery, const void *message)
{
    const CountedElsewhere *counted = message;
    const Match *match = delivery->match;
    Player *player = player_find(delivery->sessions->players, counted->player);
    if (!player)
        return;
    results_take_changes(player, counted->changes, counted->stored);
    if (!match || counted->seat < 0 || counted->seat >= match->seats)
        return;
    results_keep_far_match(player, match_seat_copy(match, counted->seat), counted->stored);
    tell(player, describe(match, counted->seat), 0);
}

const NodeMessage node_message_race_decided = {
    NODE_MESSAGE("race_decided", CountedElsewhere, FIELD(CountedElsewhere, player, AS_INT),
                 FIELD(CountedElsewhere, seat, AS_INT), FIELD(CountedElsewhere, changes, AS_STRING),
                 FIELD(CountedElsewhere, stored, AS_BOOL)),
    on_counted_elsewhere};

// If the store fails, the result counts as a guest's would, at the player's home.
static void read_player(Task *task)
{
    FarResult *far = (FarResult *)task;
    if (store_read_account(task->store, far->departed.id, &far->account) == STORE_OK &&
        counters_load(&far->counters, task->store, far->departed.id) == STORE_OK)
        return;
    far->account = (Account){.id = far->departed.id};
    counters_fini(&far->counters);
    counters_standing(&far->counters, far->match->game)->rating = far->departed.rating;
}

static void tell_other_nodes(Task *task)
{
    FarResult *far = (FarResult *)task;
    cluster_send_match(cluster_of(task->sessions), NODE_ALL, &node_message_race_decided,
                       &(CountedElsewhere){far->departed.id, far->departed.seat,
                                           buffer_string(&far->changes),
                                           *far->account.name != '\0'},
                       far->copy);
}

static void on_player_read(Task *task)
{
    FarResult *far = (FarResult *)task;
    Match *match = far->match;
    far->match = NULL;
    Player *player = player_find(task->sessions->players, far->departed.id);
    if (player) {
        count_here(player, match, &far->result);
        return;
    }
    counters_write_all(&far->counters, &far->changes);
    far->account.lease = STORE_ANY_LEASE;
    player = player_create(task->sessions->players, &far->account, true);
    results_take_changes(player, buffer_string(&far->changes), true);
    results_count(player, match, 0, &far->result);
    far->changes.length = 0;
    counters_write_changes(&player->counters, &far->counters, &far->changes);
    int64_t batch = saver_await(player);
    player_release(player);
    if (!batch) {
        tell_other_nodes(task);
        return;
    }
    task_await_batch(task, tell_other_nodes);
    task->batch = batch;
}

static void far_result_fini(Task *task)
{
    FarResult *far = (FarResult *)task;
    match_destroy(far->copy);
    counters_fini(&far->counters);
    buffer_fini(&far->changes);
}

void departed_count_results(Room *room, const QueueResult *results)
{
    BUFFER_EACH (&room->departed, Departed, departed) {
        Player *player = player_find(room->sessions->players, departed->id);
        Match *match = match_seat_copy(room->match, departed->seat);
        if (player) {
            count_here(player, match, &results[departed->seat]);
            continue;
        }
        FarResult *far = task_create_unattended(room->sessions, NULL, sizeof *far, far_result_fini);
        far->departed = *departed;
        far->result = results[departed->seat];
        far->match = match;
        far->copy = match_copy(room->match, 0, 0);
        far->copy->ended_at = runtime_time(room->sessions->runtime);
        task_run(&far->task, LANE_STORE, read_player, on_player_read);
    }
    buffer_fini(&room->departed);
}

void departed_void(Room *room)
{
    BUFFER_EACH (&room->departed, Departed, departed) {
        Player *player = player_find(room->sessions->players, departed->id);
        if (player && player->session)
            session_push(
                player->session, &push_race_decided,
                &(RaceDecided){match_name(room->match->id), games[room->game]->name, "void"});
        if (player)
            release(player);
    }
    buffer_fini(&room->departed);
}
