// Making, finding, entering and running rooms.
#include "server/commands/social/room_commands.h"

#include <strings.h>

#include "server/commands/social/social.h"
#include "server/players/name.h"
#include "server/players/player_matches.h"
#include "server/remote/remote_home.h"
#include "server/rooms/departed.h"
#include "server/rooms/match_update.h"
#include "server/rooms/room_match.h"
#include "server/session/abuse_limits.h"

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

typedef struct {
    const char *place;
    bool result_follows;
} Left;

static const Message left = {MESSAGE("left", "reply.left", Left,
                                     FIELD(Left, place, AS_STRING, .screen_only = true),
                                     FIELD(Left, result_follows, AS_BOOL, .optional = true))};
static const Message nothing_to_leave = {REFUSAL("not_in_room", "error.nothing_to_leave")};
static const Message kicked = {EMPTY_MESSAGE("kicked", "push.kicked")};

const Message refusal_no_room = {REFUSAL("no_room", "error.no_room")};
static const Message refusal_in_room = {REFUSAL("in_room", "error.in_room")};

static const Message not_host = {REFUSAL("not_host", "error.not_host")};
static const Message no_bots = {REFUSAL("not_allowed", "error.no_bots")};
static const Message room_full = {REFUSAL("room_full", "error.room_full")};
static const Message room_busy = {REFUSAL("room_playing", "error.room_playing")};
static const Message awaits_players = {REFUSAL("room_playing", "error.room_awaits_players")};
static const Message too_few = {REFUSAL("too_few_players", "error.too_few_players")};
static const Message others_away = {REFUSAL("too_few_players", "error.others_away")};
static const Message too_many_rooms = {REFUSAL("too_many_rooms", "error.too_many_rooms")};
static const Message was_kicked = {REFUSAL("kicked", "error.kicked")};

bool rooms_check_free(const Session *session, const void *request, Refusal *refusal)
{
    (void)request;
    return !place_is_binding(session->player) ||
           refusal_set(refusal, &refusal_in_room, place_view(session->player).room);
}

bool rooms_check_openable(const Session *session, const void *request, Refusal *refusal)
{
    return rooms_check_free(session, request, refusal) &&
           (room_can_open(session->sessions) || refusal_set(refusal, &too_many_rooms, "")) &&
           player_has_memory(session->player, refusal);
}

static void rooms_reply(Session *session, const Room *room)
{
    RoomView view = room_view(room);
    session_reply(session, &room_reply, &view);
}

static void admit(Session *session, Room *room, bool spectator)
{
    Player *player = session->player;
    const Member *member = member_of(player);
    // Leaving as its host could close this very room.
    if (member && member->room == room &&
        (member->spectator == spectator || room_host(room) == member)) {
        rooms_reply(session, room);
        return;
    }
    // A join that was cut off on its way may have left a proxy of this player here.
    const Member *twin = member_find(room->sessions, player_shown_name(player).text);
    if (!spectator && !player->place && twin && twin->room == room && !twin->spectator &&
        !room_is_playing(room) && member_rejoin(session, session)) {
        rooms_reply(session, room);
        return;
    }
    const Message *cause = NULL;
    if (!spectator && (int)room->players.count >= room->rules->most_seats)
        cause = &room_full;
    if (!spectator && room_is_playing(room))
        cause = &room_busy;
    else if (!spectator && room->paused_until == DEADLINE_NEVER && room->invited != player->id)
        cause = &awaits_players; // or a stranger would be its host
    // A node that was cut off may still hold a player who has logged in elsewhere.
    LIST_EACH (&room->players, Member, link, other)
        if (other != member && other->place.player && other->place.player->id == player->id)
            cause = &refusal_in_room;
    BUFFER_EACH (&room->kicked, int64_t, id)
        if (*id == player->id)
            cause = &was_kicked;
    if (cause) {
        session_refuse_as(session, cause, room->code);
        return;
    }
    place_leave(player);
    member_add(room, player, spectator);
    rooms_reply(session, room);
    if (spectator && room_is_playing(room)) {
        session_redraw(session);
    } else if (!spectator && room->invited == player->id) {
        room->invited = 0;
        member_of(player)->ready = room_host(room)->ready = true;
        room_match_start_if_ready(room, NULL);
    }
}

void rooms_enter(Session *session, const char *code, bool spectator, bool known)
{
    Room *room = room_find(session->sessions, code);
    PlaceView own = place_view(session->player);
    known |= room && (!room->private || room->invited == session->player->id);
    known |= *own.room && strcasecmp(code, own.room) == 0;
    Refusal refusal;
    if (!known && !abuse_take_room_code(session, &refusal)) {
        session_refuse(session, &refusal);
        return;
    }
    if (!known && room)
        abuse_give_back_room_code(session);
    int64_t node = session->peer.is_proxy ? NODE_HERE : room_node(session->sessions, code);
    if (node != NODE_HERE)
        remote_forward(session, node, spectator ? &command_spectate : &command_join,
                       &(OneWord){code}, !known);
    else if (room)
        admit(session, room, spectator);
    else
        session_refuse_as(session, &refusal_no_room, code);
}

static const ModeRules *find_rules(Session *session, const Game *game, const char *name)
{
    RoomModes modes = game_room_modes(game);
    Buffer choices = {0};
    const ModeRules **rules = modes.items;
    for (; *rules && name && strcasecmp(name, mode_names[(*rules)->mode]) != 0; rules++)
        buffer_printf(&choices, "%s%s", choices.length ? ", " : "", mode_names[(*rules)->mode]);
    if (!*rules) {
        Refusal refusal = {.kind = &refusal_not_a_choice, .field = "mode"};
        SET_STRING(refusal.subject, buffer_string(&choices));
        session_refuse(session, &refusal);
    }
    buffer_fini(&choices);
    return *rules;
}

static void run_create(Session *session, const void *object)
{
    const CreateRequest *request = object;
    int game = command_find_game(session, request->game);
    const ModeRules *rules = game < 0 ? NULL : find_rules(session, games[game], request->mode);
    if (!rules)
        return;
    GameScratch options;
    Refusal refusal;
    if (!bind_arguments(games[game]->options, &options, request->options, &refusal)) {
        session_refuse(session, &refusal);
        return;
    }
    place_leave(session->player);
    rooms_reply(session, room_create(session, game, rules, &options, request->private));
}

static void run_join(Session *session, const void *request)
{
    rooms_enter(session, ((const OneWord *)request)->text, false, false);
}

static void run_spectate(Session *session, const void *request)
{
    rooms_enter(session, ((const OneWord *)request)->text, true, false);
}

static bool check_placed(const Session *session, const void *request, Refusal *refusal)
{
    (void)request;
    return session->player->place || refusal_set(refusal, &nothing_to_leave, "");
}

static bool check_between_matches(const Session *session, const void *request, Refusal *refusal)
{
    (void)request;
    const Member *member = member_of(session->player);
    if (!member || member->spectator)
        return refusal_set(refusal, &refusal_not_in_room, "");
    return !room_is_playing(member->room) || refusal_set(refusal, &room_busy, member->room->code);
}

static bool check_host(const Session *session, const void *request, Refusal *refusal)
{
    const Member *member = member_of(session->player);
    return check_between_matches(session, request, refusal) && member &&
           (room_host(member->room) == member ||
            refusal_set(refusal, &not_host, room_host(member->room)->name));
}

static void run_leave(Session *session, const void *request)
{
    (void)request;
    PlaceView place = place_view(session->player);
    place_leave(session->player);
    session_reply(session, &left,
                  &(Left){*place.room                 ? "room"
                          : place.role == ROLE_QUEUED ? "queue"
                                                      : "watch",
                          place.finished});
}

static void run_start(Session *session, const void *request)
{
    (void)request;
    Room *room = member_of(session->player)->room;
    if (room_match_count_present(room) < 2)
        session_refuse_as(session, room->players.count < 2 ? &too_few : &others_away, room->code);
    else
        room_match_start(room, session);
}

static void run_ready(Session *session, const void *request)
{
    (void)request;
    Member *own = member_of(session->player);
    Room *room = own->room;
    if (room->players.count < 2) {
        session_refuse_as(session, &too_few, room->code);
        return;
    }
    bool was_ready = own->ready;
    own->ready = true;
    if (room_match_start_if_ready(room, session))
        return;
    if (!was_ready)
        room_announce(room, "ready", own->name, session);
    rooms_reply(session, room);
}

static Member *find_member(const Room *room, const char *name)
{
    LIST_EACH (&room->players, Member, link, member)
        if (strcasecmp(member->name, name) == 0)
            return member;
    Member *member = member_find(room->sessions, name);
    return member && member->room == room ? member : NULL;
}

static void run_kick(Session *session, const void *request)
{
    const char *name = ((const OneWord *)request)->text;
    Room *room = member_of(session->player)->room;
    Member *member = find_member(room, name);
    if (!member || member->place.player == session->player) {
        session_refuse_as(session, &refusal_no_player, name);
        return;
    }
    if (BUFFER_COUNT(&room->kicked, int64_t) == ROOM_MOST_KICKED)
        buffer_splice(&room->kicked, 0, sizeof(int64_t), NULL, 0);
    if (member->place.player)
        *BUFFER_PUSH(&room->kicked, int64_t) = member->place.player->id;
    Session *theirs = member_session(member);
    member_leave(member);
    if (theirs)
        session_push(theirs, &kicked, NULL);
    rooms_reply(session, room);
}

static bool check_bot(const Session *session, const void *request, Refusal *refusal)
{
    if (place_view(session->player).role == ROLE_QUEUED)
        return rooms_check_openable(session, request, refusal);
    return check_host(session, request, refusal);
}

// From the queue it starts a match at once.
static void run_bot(Session *session, const void *request)
{
    const Member *member = member_of(session->player);
    bool queued = !member;
    int game = place_view(session->player).game;
    if (!games[game]->advise ||
        (!queued && (int)member->room->players.count >= member->room->rules->most_seats)) {
        session_refuse_as(session, games[game]->advise ? &room_full : &no_bots, "");
        return;
    }
    Room *room = queued ? rooms_open_for_two(session, game, false) : member->room;
    const Member *bot = member_add_bot(room, ((const BotRequest *)request)->strength);
    if (queued) {
        room_match_start(room, session);
        return;
    }
    room_announce(room, "joined", bot->name, session);
    rooms_reply(session, room);
    room_match_start_if_ready(room, NULL);
}

Room *rooms_open_for_two(Session *session, int game, bool private)
{
    place_leave(session->player);
    return room_create(session, game, game_rival_mode(games[game]), NULL, private);
}

const Command command_create = {
    .request = REQUEST("create", CreateRequest, FIELD(CreateRequest, game, AS_STRING),
                       FIELD(CreateRequest, mode, AS_STRING, .optional = true),
                       FIELD(CreateRequest, options, AS_ARGUMENTS),
                       FIELD(CreateRequest, private, AS_BOOL, .optional = true)),
    .topic = TOPIC_TOGETHER,
    .check = rooms_check_openable,
    .run = run_create,
    .sends =
        MESSAGES(&room_reply, &room_push, &push_room_closed, &refusal_in_room, &too_many_rooms),
};

const Command command_join = {
    .request = REQUEST("join", OneWord, FIELD_NAMED("room", OneWord, text, AS_STRING)),
    .topic = TOPIC_TOGETHER,
    .check = rooms_check_free,
    .run = run_join,
    .sends = MESSAGES(&room_reply, &refusal_no_room, &room_full, &room_busy, &awaits_players,
                      &was_kicked),
};

// The part of `watch` that is about a room, for another node to run.
const Command command_spectate = {
    .request = REQUEST("spectate", OneWord, FIELD_NAMED("room", OneWord, text, AS_STRING)),
    .internal = true,
    .check = rooms_check_free,
    .run = run_spectate,
    .sends = MESSAGES(&room_reply)};

const Command command_leave = {
    .request = EMPTY_REQUEST("leave"),
    .topic = TOPIC_TOGETHER,
    .check = check_placed,
    .route = ROUTE_PLACE,
    .run = run_leave,
    .sends = MESSAGES(&left, &refusal_not_in_room, &nothing_to_leave, &push_race_decided)};

const Command command_start = {
    .request = EMPTY_REQUEST("start"),
    .topic = TOPIC_TOGETHER,
    .check = check_host,
    .route = ROUTE_PLACE,
    .run = run_start,
    .sends = MESSAGES(&play_moved, &play_update, &not_host, &too_few, &others_away)};

const Command command_ready = {.request = EMPTY_REQUEST("ready"),
                               .topic = TOPIC_TOGETHER,
                               .check = check_between_matches,
                               .route = ROUTE_PLACE,
                               .run = run_ready,
                               .sends = MESSAGES(&play_moved, &room_reply)};

// The word that comes to mind after a match.
const Command command_rematch = {.request = EMPTY_REQUEST("rematch"),
                                 .check = check_between_matches,
                                 .route = ROUTE_PLACE,
                                 .run = run_ready,
                                 .sends = MESSAGES(&play_moved, &room_reply)};

const Command command_kick = {
    .request = REQUEST("kick", OneWord, FIELD_NAMED("name", OneWord, text, AS_STRING)),
    .topic = TOPIC_TOGETHER,
    .check = check_host,
    .route = ROUTE_PLACE,
    .run = run_kick,
    .sends = MESSAGES(&room_reply, &kicked),
};

const Command command_bot = {
    .request = REQUEST("bot", BotRequest,
                       FIELD(BotRequest, strength, AS_ENUM(strength_names), .optional = true,
                             .initial = STRENGTH_NORMAL)),
    .topic = TOPIC_TOGETHER,
    .check = check_bot,
    .route = ROUTE_PLACE,
    .run = run_bot,
    .sends = MESSAGES(&room_reply, &play_moved, &no_bots),
};
