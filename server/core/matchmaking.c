// The queue for an opponent.
#include "server/core/matchmaking.h"

#include <math.h>

#include "server/core/away.h"
#include "server/core/letters.h"
#include "server/core/player.h"
#include "server/core/ranking.h"
#include "server/core/room_commands.h"
#include "server/core/table.h"

enum { FIRST_WINDOW = 100, WIDENING_A_SECOND = 50, LOOK_EVERY_MS = 1000, OFFER_AFTER_MS = 10000 };

typedef struct {
    const char *game;
    int64_t rating, waited_ms;
} Wish;

#define GAME_FIELD FIELD(Wish, game, AS_STRING)

static const Message queued = {MESSAGE("queued", "reply.queued", Wish, GAME_FIELD)};
static const Message bot_offered = {MESSAGE("bot_offered", "push.bot_offered", Wish, GAME_FIELD)};

static Wish wish_of(const Member *member)
{
    const Rating *rating = &counters_read_standing(&member->player->counters, member->game)->rating;
    return (Wish){games[member->game]->name, lround(ranking_glicko(rating).rating),
                  (int64_t)(member->arcade->deadlines.now - member->since)};
}

// One that waits for an answer may be about to get a seat on another node.
static bool is_at_hand(const Member *member)
{
    return !member_session(member)->task;
}

// The nearest in rating, among those within the window of whichever has waited longer.
static Member *find_rival(const List *queue, const Wish *wish, const Member *except)
{
    Member *nearest = NULL;
    int64_t least = INT64_MAX;
    LIST_EACH (queue, Member, link, other) {
        Wish theirs = wish_of(other);
        int64_t gap = labs(theirs.rating - wish->rating);
        int64_t window =
            FIRST_WINDOW + WIDENING_A_SECOND * MAX(wish->waited_ms, theirs.waited_ms) / 1000;
        if (other != except && is_at_hand(other) && gap < least && gap <= window) {
            nearest = other;
            least = gap;
        }
    }
    return nearest;
}

static bool pair_here(Member *member)
{
    Wish wish = wish_of(member);
    Member *rival = find_rival(member->list, &wish, member);
    if (!rival || !is_at_hand(member) || !room_can_open(member->arcade))
        return false;
    Session *session = member_session(member), *theirs = member_session(rival);
    Room *room = rooms_open_for_two(theirs, member->game, false);
    rooms_step_out(session);
    room_add(room, session->player, ROLE_PLAYER);
    room->rated = session->player->registration && theirs->player->registration;
    table_start(room, NULL);
    return true;
}

static void look_for_rival(Deadline *clock)
{
    Member *member = CONTAINER_OF(clock, Member, clock);
    if (pair_here(member))
        return;
    Wish wish = wish_of(member);
    cluster_spread(member->arcade, &letter_waiting, &wish);
    if (!member->offered && games[member->game]->advise && wish.waited_ms >= OFFER_AFTER_MS) {
        member->offered = true;
        session_push(member_session(member), &bot_offered, &wish);
    }
    deadline_set(&member->arcade->deadlines, clock, LOOK_EVERY_MS, look_for_rival);
}

static Member *enqueue(Session *session, int game, uint64_t since)
{
    Arcade *arcade = session->arcade;
    rooms_step_out(session);
    Member *member = member_create(arcade, session->player, ROLE_QUEUED, &arcade->queues[game]);
    member->game = game;
    member->since = since;
    member->offered = wish_of(member).waited_ms >= OFFER_AFTER_MS + LOOK_EVERY_MS;
    return member;
}

static void wait_on(Session *session, int game, uint64_t since)
{
    Member *member = enqueue(session, game, since);
    deadline_set(&session->arcade->deadlines, &member->clock, LOOK_EVERY_MS, look_for_rival);
}

void matchmaking_pair_or_leave(Session *session, int game, uint64_t waited_ms)
{
    if (game >= 0 && !pair_here(enqueue(session, game, session->arcade->deadlines.now - waited_ms)))
        rooms_step_out(session);
}

// A pair meets on the older node, so that two never pass each other on the way.
static void on_waiting(const Delivery *delivery, const void *letter)
{
    Arcade *arcade = delivery->arcade;
    int game = game_find(((const Wish *)letter)->game);
    Member *member = game < 0 ? NULL : find_rival(&arcade->queues[game], letter, NULL);
    if (!member)
        return;
    Session *session = member_session(member);
    Wish wish = wish_of(member);
    uint64_t since = member->since;
    if (delivery->sender > store_epoch(arcade->store)) {
        cluster_send(arcade, delivery->sender, &letter_waiting, &wish);
    } else if (!session->closing) {
        rooms_step_out(session);
        away_pair(session, delivery->sender, game, since, wait_on);
    }
}

const LetterKind letter_waiting = {LETTER("waiting", Wish, GAME_FIELD, FIELD(Wish, rating, AS_INT),
                                          FIELD(Wish, waited_ms, AS_INT)),
                                   on_waiting};

static void run_queue(Session *session, const void *request)
{
    int game = command_find_game(session, ((const Wish *)request)->game);
    if (game < 0)
        return;
    Member *member = enqueue(session, game, session->arcade->deadlines.now);
    session_reply(session, &queued, request);
    look_for_rival(&member->clock);
}

const Command command_queue = {
    .request = REQUEST("queue", Wish, GAME_FIELD),
    .topic = TOPIC_ROOMS,
    .check = rooms_check_openable,
    .run = run_queue,
    .sends = MESSAGES(&queued, &bot_offered),
};
