// Finding an opponent: the queue, and challenges.
#include <math.h>

#include "server/core/chat.h"
#include "server/core/player.h"
#include "server/core/ranking.h"
#include "server/core/room_commands.h"
#include "server/core/table.h"

enum { FIRST_WINDOW = 100, WIDENING_A_SECOND = 50, LOOK_EVERY_MS = 1000, OFFER_AFTER_MS = 10000 };

typedef struct {
    const char *game, *name;
} Wish;

typedef struct {
    const char *from, *room, *game;
    Mode mode;
} Challenged;

#define GAME_FIELD(...) FIELD(Wish, game, AS_STRING, __VA_ARGS__)

static const Message queued = {
    MESSAGE("queued", "reply.queued", Wish, GAME_FIELD(.optional = false))};
static const Message bot_offered = {
    MESSAGE("bot_offered", "push.bot_offered", Wish, GAME_FIELD(.optional = false))};
static const Message challenge_sent = {
    MESSAGE("challenge", "reply.challenge", Challenged, FIELD(Challenged, room, AS_STRING))};
static const Message challenged = {
    MESSAGE("challenged", "push.challenged", Challenged, FIELD(Challenged, from, AS_STRING),
            FIELD(Challenged, room, AS_STRING), FIELD(Challenged, game, AS_STRING),
            FIELD(Challenged, mode, AS_ENUM(mode_names)))};

static double rating_of(const Member *member)
{
    return ranking_glicko(&counters_read_standing(&member->player->counters, member->game)->rating)
        .rating;
}

// The nearest in rating, among those within the window of whichever has waited longer.
static Member *find_rival(const Member *member)
{
    Member *nearest = NULL;
    double least = INFINITY, rating = rating_of(member);
    LIST_EACH (member->list, Member, link, other) {
        double gap = fabs(rating_of(other) - rating);
        double waited =
            (double)(member->arcade->deadlines.now - MIN(member->since, other->since)) / 1000;
        if (other != member && gap < least && gap <= FIRST_WINDOW + WIDENING_A_SECOND * waited) {
            nearest = other;
            least = gap;
        }
    }
    return nearest;
}

static void look_for_rival(Deadline *clock)
{
    Member *member = CONTAINER_OF(clock, Member, clock), *rival = find_rival(member);
    Session *session = member_session(member);
    if (rival && room_can_open(member->arcade)) {
        Session *theirs = member_session(rival);
        Room *room = rooms_open_for_two(theirs, member->game);
        rooms_step_out(session);
        room_add(room, session->player, ROLE_PLAYER);
        room->rated = session->player->registration && theirs->player->registration;
        table_start(room, NULL);
        return;
    }
    Deadlines *deadlines = &member->arcade->deadlines;
    if (!member->offered && deadlines->now - member->since >= OFFER_AFTER_MS) {
        member->offered = true;
        session_push(session, &bot_offered, &(Wish){.game = games[member->game]->name});
    }
    deadline_set(deadlines, clock, LOOK_EVERY_MS, look_for_rival);
}

static void run_queue(Session *session, const void *request)
{
    Arcade *arcade = session->arcade;
    int game = command_find_game(session, ((const Wish *)request)->game);
    if (game < 0)
        return;
    rooms_step_out(session);
    Member *member = member_create(arcade, session->player, ROLE_QUEUED, &arcade->queues[game]);
    member->game = game;
    session_reply(session, &queued, request);
    look_for_rival(&member->clock);
}

// Without a game, the first that has a mode of its own for rivals.
static int usual_game(void)
{
    for (int game = 0; game < (int)game_count; game++)
        if (games[game]->shared && games[game]->shared->rivals)
            return game;
    return 0;
}

static void run_challenge(Session *session, const void *object)
{
    const Wish *request = object;
    int game = request->game ? command_find_game(session, request->game) : usual_game();
    Player *rival = game < 0 ? NULL : chat_reach(session, request->name);
    if (!rival)
        return;
    Room *room = rooms_open_for_two(session, game);
    room->private = true;
    room->invited = rival->number;
    Challenged challenge = {session->player->member->name, room->code, games[game]->name,
                            room->rules->mode};
    if (!chat_ignores(rival, session->player))
        session_push(rival->session, &challenged, &challenge);
    session_reply(session, &challenge_sent, &challenge);
}

const Command command_queue = {
    .request = REQUEST("queue", Wish, GAME_FIELD(.optional = false)),
    .topic = TOPIC_ROOMS,
    .check = rooms_check_openable,
    .run = run_queue,
    .sends = MESSAGES(&queued, &bot_offered),
};

const Command command_challenge = {
    .request =
        REQUEST("challenge", Wish, FIELD(Wish, name, AS_STRING), GAME_FIELD(.optional = true)),
    .topic = TOPIC_ROOMS,
    .check = rooms_check_openable,
    .run = run_challenge,
    .sends = MESSAGES(&challenge_sent, &challenged),
};
