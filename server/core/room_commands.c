// Making, finding, entering and running rooms.
#include "server/core/room_commands.h"

#include <strings.h>

#include "common/unicode.h"
#include "server/core/away.h"
#include "server/core/cluster.h"
#include "server/core/guard.h"
#include "server/core/name.h"
#include "server/core/play.h"
#include "server/core/player.h"
#include "server/core/table.h"

enum { MOST_KICKED = 64 };

typedef struct {
    const char *game, *mode;
    Arguments options;
    bool private;
} CreateRequest;

typedef struct {
    const char *text;
} OneWord;

typedef struct {
    Strength strength;
} BotRequest;

static const Message left = {EMPTY_MESSAGE("left", "reply.left")};
static const Message kicked = {EMPTY_MESSAGE("kicked", "push.kicked")};

const Message refusal_no_room = {REFUSAL("no_room", "error.no_room")};
static const Message refusal_in_room = {REFUSAL("in_room", "error.in_room")};
const Message refusal_not_in_room = {REFUSAL("not_in_room", "error.not_in_room")};
static const Message not_host = {REFUSAL("not_host", "error.not_host")};
static const Message no_bots = {REFUSAL("not_allowed", "error.no_bots")};
static const Message room_full = {REFUSAL("room_full", "error.room_full")};
static const Message room_busy = {REFUSAL("room_playing", "error.room_playing")};
static const Message too_few = {REFUSAL("too_few_players", "error.too_few_players")};
static const Message too_many_rooms = {REFUSAL("too_many_rooms", "error.too_many_rooms")};
static const Message was_kicked = {REFUSAL("kicked", "error.kicked")};

bool rooms_check_free(const Session *session, const void *request, Refusal *refusal)
{
    (void)request;
    Place place = place_of(session);
    return !place.seated || refusal_set(refusal, &refusal_in_room, place.room);
}

bool rooms_check_openable(const Session *session, const void *request, Refusal *refusal)
{
    return rooms_check_free(session, request, refusal) &&
           (room_can_open(session->arcade) || refusal_set(refusal, &too_many_rooms, "")) &&
           player_has_memory(session->player, refusal);
}

void rooms_step_out(Session *session)
{
    away_end(session, (Departure){.leaves = true});
    if (session->player->member)
        member_leave(session->player->member);
}

void rooms_reply(Session *session, const Room *room)
{
    RoomView view = room_view(room);
    session_reply(session, &room_reply, &view);
}

bool rooms_admit(Session *session, Room *room, Role role)
{
    const Member *member = session->player->member;
    if (member && member->room == room && (member->role == role || room_host(room) == member)) {
        rooms_reply(session, room);
        return false;
    }
    const Message *cause = NULL;
    if (role == ROLE_PLAYER)
        cause = room_is_playing(room)                                 ? &room_busy
                : (int)room->players.count >= room->rules->most_seats ? &room_full
                                                                      : NULL;
    BUFFER_EACH (&room->kicked, int64_t, number)
        cause = *number == session->player->number ? &was_kicked : cause;
    if (cause) {
        session_refuse_as(session, cause, room->code);
        return false;
    }
    // Leaving as its host could close this very room, which the first test has ruled out.
    rooms_step_out(session);
    room_add(room, session->player, role);
    return true;
}

static const SharedMode *find_rules(Session *session, const Game *game, const char *name)
{
    const SharedMode *offered[] = {game->shared ? game->shared : &race_mode, &race_mode};
    for (size_t i = 0; i < COUNT_OF(offered); i++)
        if (!name || strcasecmp(name, mode_names[offered[i]->mode]) == 0)
            return offered[i];
    char *choices = memory_format("%s%srace", game->shared ? mode_names[game->shared->mode] : "",
                                  game->shared ? ", " : "");
    Refusal refusal = {.kind = &refusal_not_a_choice, .field = "mode"};
    SET_STRING(refusal.subject, choices);
    free(choices);
    session_refuse(session, &refusal);
    return NULL;
}

static void run_create(Session *session, const void *object)
{
    const CreateRequest *request = object;
    int game = command_find_game(session, request->game);
    const SharedMode *rules = game < 0 ? NULL : find_rules(session, games[game], request->mode);
    if (!rules)
        return;
    GameScratch options;
    Refusal refusal;
    if (!bind_arguments(games[game]->options, &options, request->options, &refusal)) {
        session_refuse(session, &refusal);
        return;
    }
    rooms_step_out(session);
    Room *room = room_create(session->arcade, game, rules, &options, request->private);
    room_add(room, session->player, ROLE_PLAYER);
    rooms_reply(session, room);
}

bool rooms_try_code(Session *session, const char *code)
{
    const Room *room = room_find(session->arcade, code);
    Place own = place_of(session);
    if ((room && (!room->private || room->invited == session->player->number)) ||
        (*own.room && strcasecmp(code, own.room) == 0))
        return true;
    Refusal refusal;
    if (!guard_take_room_code(session, &refusal)) {
        session_refuse(session, &refusal);
        return false;
    }
    if (room)
        guard_give_back_room_code(session);
    session->guessed_room = !room; // another node may have it
    return true;
}

static void run_join(Session *session, const void *request)
{
    const char *code = ((const OneWord *)request)->text;
    if (!rooms_try_code(session, code))
        return;
    Room *room = room_find(session->arcade, code);
    if (room_node(session->arcade, code) != NODE_HERE && !session->peer.stands_in) {
        away_forward(session, room_node(session->arcade, code), &command_join, request);
    } else if (!room) {
        session_refuse_as(session, &refusal_no_room, code);
    } else if (rooms_admit(session, room, ROLE_PLAYER)) {
        rooms_reply(session, room);
        if (room->invited == session->player->number) {
            room->invited = 0;
            table_start(room, NULL);
        }
    }
}

static bool check_placed(const Session *session, const void *request, Refusal *refusal)
{
    (void)request;
    return session->player->member || refusal_set(refusal, &refusal_not_in_room, "");
}

static bool check_between_matches(const Session *session, const void *request, Refusal *refusal)
{
    (void)request;
    const Member *member = session->player->member;
    if (!member || member->role != ROLE_PLAYER)
        return refusal_set(refusal, &refusal_not_in_room, "");
    return !room_is_playing(member->room) || refusal_set(refusal, &room_busy, member->room->code);
}

static bool check_host(const Session *session, const void *request, Refusal *refusal)
{
    const Member *member = session->player->member;
    return check_between_matches(session, request, refusal) && member &&
           (room_host(member->room) == member ||
            refusal_set(refusal, &not_host, room_host(member->room)->name));
}

static void run_leave(Session *session, const void *request)
{
    (void)request;
    rooms_step_out(session);
    session_reply(session, &left, NULL);
}

static void run_start(Session *session, const void *request)
{
    (void)request;
    Room *room = session->player->member->room;
    if (room->players.count < 2)
        session_refuse_as(session, &too_few, room->code);
    else
        table_start(room, session);
}

static void run_rematch(Session *session, const void *request)
{
    Member *own = session->player->member;
    bool was_ready = own->ready;
    own->ready = own->room->players.count > 1;
    LIST_EACH (&own->room->players, Member, link, member) {
        if (own->ready && member->player && !member->ready) {
            if (!was_ready)
                room_announce(own->room, "ready", own->name, session);
            rooms_reply(session, own->room);
            return;
        }
    }
    run_start(session, request);
}

// There may be too many spectators to look through.
static Member *find_member(const Room *room, const char *name)
{
    LIST_EACH (&room->players, Member, link, member)
        if (strcasecmp(member->name, name) == 0)
            return member;
    const Player *named[] = {player_find_named(room->arcade, name),
                             player_find_stand_in(room->arcade, name)};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i] && named[i]->member && named[i]->member->room == room)
            return named[i]->member;
    return NULL;
}

static void run_kick(Session *session, const void *request)
{
    const char *name = ((const OneWord *)request)->text;
    Room *room = session->player->member->room;
    Member *member = find_member(room, name);
    if (!member || member->player == session->player) {
        session_refuse_as(session, &refusal_no_player, name);
        return;
    }
    if (BUFFER_COUNT(&room->kicked, int64_t) == MOST_KICKED)
        buffer_splice(&room->kicked, 0, sizeof(int64_t), NULL, 0);
    if (member->player)
        *BUFFER_PUSH(&room->kicked, int64_t) = member->player->number;
    Session *theirs = member_session(member);
    member_leave(member);
    if (theirs)
        session_push(theirs, &kicked, NULL);
    rooms_reply(session, room);
}

static bool check_bot(const Session *session, const void *request, Refusal *refusal)
{
    const Member *member = session->player->member;
    return (member && member->role == ROLE_QUEUED ? rooms_check_openable
                                                  : check_host)(session, request, refusal);
}

// From the queue it starts a match at once.
static void run_bot(Session *session, const void *request)
{
    const Member *member = session->player->member;
    bool queued = member->role == ROLE_QUEUED;
    int game = queued ? member->game : member->room->game;
    if (!games[game]->advise ||
        (!queued && (int)member->room->players.count >= member->room->rules->most_seats)) {
        session_refuse_as(session, games[game]->advise ? &room_full : &no_bots, "");
        return;
    }
    Room *room = queued ? rooms_open_for_two(session, game, false) : member->room;
    room_add_bot(room, ((const BotRequest *)request)->strength);
    if (queued) {
        table_start(room, session);
        return;
    }
    room_announce(room, "joined", LIST_ITEM(room->players.last, Member, link)->name, session);
    rooms_reply(session, room);
}

Room *rooms_open_for_two(Session *session, int game, bool private)
{
    const SharedMode *own = games[game]->shared;
    rooms_step_out(session);
    Room *room =
        room_create(session->arcade, game, own && own->rivals ? own : &race_mode, NULL, private);
    room_add(room, session->player, ROLE_PLAYER);
    return room;
}

const Command command_create = {
    .request = REQUEST("create", CreateRequest, FIELD(CreateRequest, game, AS_STRING),
                       FIELD(CreateRequest, mode, AS_STRING, .optional = true),
                       FIELD(CreateRequest, options, AS_ARGUMENTS),
                       FIELD(CreateRequest, private, AS_BOOL, .optional = true)),
    .topic = TOPIC_ROOMS,
    .check = rooms_check_openable,
    .run = run_create,
    .sends =
        MESSAGES(&room_reply, &room_push, &push_room_closed, &refusal_in_room, &too_many_rooms),
};

const Command command_join = {
    .request = REQUEST("join", OneWord, FIELD_NAMED("room", OneWord, text, AS_STRING)),
    .topic = TOPIC_ROOMS,
    .check = rooms_check_free,
    .run = run_join,
    .sends = MESSAGES(&room_reply, &refusal_no_room, &room_full, &room_busy, &was_kicked),
};

const Command command_leave = {.request = EMPTY_REQUEST("leave"),
                               .topic = TOPIC_ROOMS,
                               .check = check_placed,
                               .route = ROUTE_PLACE,
                               .run = run_leave,
                               .sends = MESSAGES(&left, &refusal_not_in_room)};

const Command command_start = {.request = EMPTY_REQUEST("start"),
                               .topic = TOPIC_ROOMS,
                               .check = check_host,
                               .route = ROUTE_PLACE,
                               .run = run_start,
                               .sends = MESSAGES(&play_moved, &play_update, &not_host, &too_few)};

const Command command_rematch = {.request = EMPTY_REQUEST("rematch"),
                                 .topic = TOPIC_ROOMS,
                                 .check = check_between_matches,
                                 .route = ROUTE_PLACE,
                                 .run = run_rematch,
                                 .sends = MESSAGES(&play_moved, &room_reply)};

const Command command_kick = {
    .request = REQUEST("kick", OneWord, FIELD_NAMED("name", OneWord, text, AS_STRING)),
    .topic = TOPIC_ROOMS,
    .check = check_host,
    .route = ROUTE_PLACE,
    .run = run_kick,
    .sends = MESSAGES(&room_reply, &kicked),
};

const Command command_bot = {
    .request = REQUEST("bot", BotRequest,
                       FIELD(BotRequest, strength, AS_ENUM(strength_names), .optional = true,
                             .initial = STRENGTH_NORMAL)),
    .topic = TOPIC_ROOMS,
    .check = check_bot,
    .route = ROUTE_PLACE,
    .run = run_bot,
    .sends = MESSAGES(&room_reply, &play_moved, &no_bots),
};
