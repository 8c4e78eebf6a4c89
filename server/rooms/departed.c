#include "server/rooms/departed.h"

#include "server/match/match_view.h"
#include "server/players/player_matches.h"
#include "server/players/results.h"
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
    RaceDecided decided; // for a node with other data files, which cannot read the match
    const char *changes;
    bool stored;
} CountedElsewhere;

typedef struct {
    Task task;
    int seat;
    Match *match, *copy; // the second is for the other nodes
    Account account;     // without a name if the player is a guest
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
    room->departed |= 1U << member->seat;
    room->departed_accounts |= (unsigned)(player->registration != NULL) << member->seat;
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

static void count_here(Player *player, Match *match)
{
    RaceDecided decided = describe(match, match->seat);
    tell(player, decided, results_count(player, match, 0));

    release(player);
}

static void on_counted_elsewhere(const Delivery *delivery, const void *message)
{
    const CountedElsewhere *counted = message;
    const Match *match = delivery->match;
    Player *player = player_find(delivery->sessions->players, counted->player);
    if (!player)
        return;
    if (!counted->stored)
        results_take_changes(player, counted->changes, false);
    if (match && counted->seat >= 0 && counted->seat < match->seats)
        results_keep_far_match(player, match_seat_copy(match, counted->seat), counted->stored);
    tell(player, counted->decided, 0);
}

const NodeMessage node_message_race_decided = {
    NODE_MESSAGE("race_decided", CountedElsewhere, FIELD(CountedElsewhere, player, AS_INT),
                 FIELD(CountedElsewhere, seat, AS_INT),
                 FIELD(CountedElsewhere, decided, AS_OBJECT(push_race_decided)),
                 FIELD(CountedElsewhere, changes, AS_STRING),
                 FIELD(CountedElsewhere, stored, AS_BOOL)),
    on_counted_elsewhere};

// If the store fails, the result counts as a guest's would, at the player's home.
static void read_player(Task *task)
{
    Account *account = &((FarResult *)task)->account;
    if (store_read_account(task->store, account->id, account) != STORE_OK)
        *account->name = '\0';
}

static void tell_other_nodes(Task *task)
{
    FarResult *far = (FarResult *)task;
    cluster_send_match(
        cluster_of(task->sessions), NODE_ALL, &node_message_race_decided,
        &(CountedElsewhere){far->account.id, far->seat, describe(far->copy, far->seat),
                            buffer_string(&far->changes), *far->account.name != '\0'},
        far->copy);
}

static void on_player_read(Task *task)
{
    FarResult *far = (FarResult *)task;
    Match *match = far->match;
    far->match = NULL;
    Player *player = player_find(task->sessions->players, far->account.id);
    if (player) {
        count_here(player, match);
        return;
    }

    far->account.lease = STORE_ANY_LEASE;
    player = player_create(task->sessions->players, &far->account, true);

    results_count(player, match, 0);
    counters_write_all(&player->counters, &far->changes);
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
    buffer_fini(&far->changes);
}

static void count_seat(Room *room, int seat)
{
    Player *player = player_find(room->sessions->players, room->seat_ids[seat]);
    Match *match = match_seat_copy(room->match, seat);
    if (player) {
        count_here(player, match);
        return;
    }
    FarResult *far = task_create_unattended(room->sessions, NULL, sizeof *far, far_result_fini);
    far->seat = seat;
    far->account.id = room->seat_ids[seat];
    far->match = match;
    far->copy = match_copy(room->match, 0, 0);
    far->copy->ended_at = runtime_time(room->sessions->runtime);
    if (!(room->departed_accounts >> seat & 1)) { // a guest, which may have registered since
        task_run(&far->task, LANE_STORE, read_player, on_player_read);
        return;
    }
    // At once, so that it is in the same batch as the end of the match.
    const char *names[GAME_MOST_SEATS];
    match_players(match, names);
    SET_STRING(far->account.name, names[seat]);
    task_resume(&far->task, on_player_read);
}

void departed_count_results(Room *room)
{
    for (int seat = 0; seat < GAME_MOST_SEATS; seat++)
        if (room->departed >> seat & 1)
            count_seat(room, seat);
    room->departed = room->departed_accounts = 0;
}

void departed_release(Room *room, bool voided)
{
    for (int seat = 0; seat < GAME_MOST_SEATS; seat++) {
        Player *player = room->departed >> seat & 1
                             ? player_find(room->sessions->players, room->seat_ids[seat])
                             : NULL;
        if (voided && player && player->session)
            session_push(
                player->session, &push_race_decided,
                &(RaceDecided){match_name(room->match->id), games[room->game]->name, "void"});
        if (player)
            release(player);
    }
    room->departed = room->departed_accounts = 0;
}
