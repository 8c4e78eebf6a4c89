// Starting, playing and leaving matches.
#include "server/core/away.h"
#include "server/core/large_reply.h"
#include "server/core/play.h"
#include "server/core/player.h"
#include "server/core/shared_match.h"
#include "server/core/table.h"
#include "server/core/watching.h"

enum { LONGEST_SEED = 128 };

typedef struct {
    const char *match;
} MatchRequest;

#define SCREEN_FIELDS                                                       \
    FIELD(Moved, players, AS_LIST(message_text_item), .screen_only = true), \
        FIELD(Moved, seating, AS_VALUE, .screen_only = true),               \
        FIELD(Moved, quiet, AS_BOOL, .screen_only = true),                  \
        FIELD(Moved, mode, AS_ENUM(mode_names), .screen_only = true),       \
        FIELD(Moved, game, AS_STRING, .screen_only = true),                 \
        FIELD(Moved, over, AS_BOOL, .screen_only = true),                   \
        FIELD(Moved, invite, AS_BOOL, .screen_only = true)

static const Field moved_fields[] = {FIELD(Moved, events, AS_EVENTS),
                                     FIELD(Moved, view, AS_VALUE),
                                     FIELD(Moved, badges, AS_LIST(badge_part), .optional = true),
                                     SCREEN_FIELDS,
                                     {0}};

const Message play_moved = {"moved", "reply.moved", sizeof(Moved), moved_fields};
const Message play_update = {"update", "push.update", sizeof(Moved), moved_fields};
const Message play_looked = {MESSAGE("looked", "reply.looked", Moved, FIELD(Moved, view, AS_VALUE),
                                     FIELD_NAMED("history", Moved, events, AS_EVENTS),
                                     SCREEN_FIELDS)};

const Message refusal_not_your_turn = {REFUSAL("not_your_turn", "error.not_your_turn")};
static const Message refusal_no_match = {REFUSAL("no_match", "error.no_match")};
static const Message game_over = {REFUSAL("game_over", "error.game_over")};
const Message refusal_stale_turn = {REFUSAL("stale_turn", "error.stale_turn")};
static const Message too_many_matches = {REFUSAL("too_many_matches", "error.too_many_matches")};
static const Message unfinished = {REFUSAL("unfinished_match", "error.unfinished_match")};

static void show(Session *session, Match *match, size_t offset, BadgeSet earned)
{
    Player *player = session->player;
    GameScratch view;
    BadgeViews badges;
    bool over = match->status != STATUS_PLAYING;
    session->match = match;
    Moved reply = {
        .events = events_since(&match->events, offset),
        .view = match_view(match, &view),
        .badges =
            badges_show(&session->arcade->content->badges, &player->counters, earned, &badges),
        .game = games[match->game]->name,
        .mode = match->mode,
        .over = over,
        .invite = over && match->mode != MODE_PRACTICE && !player->registration,
    };
    // A crash must not give a second attempt at the daily challenge either.
    if (over || (offset == 0 && match->day))
        session_reply_saved(session, player, &play_moved, &reply);
    else
        session_reply(session, &play_moved, &reply);
    watching_relay(player, match, &reply);
}

void play_report(Session *session, Match *match, size_t offset)
{
    show(session, match, offset, player_played(session->player, match, offset));
}

void play_return_to(Session *session, Match *match)
{
    show(session, match, match->events.length, 0);
}

// In a crowded arcade everybody can still have one match of each game.
static bool has_room_for_match(const Player *player, int game, Refusal *refusal)
{
    const Arcade *arcade = player->arcade;
    bool crowded = arcade->open_matches >= (size_t)arcade->limits.all_matches;
    if (player->matches.count < (size_t)arcade->limits.matches &&
        !(crowded && player_latest_match(player, game)))
        return true;
    *refusal = (Refusal){.kind = &too_many_matches, .max = (int64_t)player->matches.count};
    return false;
}

Match *play_start(Session *session, const MatchPlan *plan, Arguments arguments)
{
    GameScratch options;
    Refusal refusal;
    if (!has_room_for_match(session->player, plan->game, &refusal) ||
        !player_has_memory(session->player, &refusal) ||
        !bind_arguments(games[plan->game]->options, &options, arguments, &refusal)) {
        session_refuse(session, &refusal);
        return NULL;
    }
    MatchPlan whole = *plan;
    whole.options = &options;
    return player_start_match(session->player, &whole);
}

static void start_match(Session *session, int game, const NewRequest *request)
{
    MatchPlan plan = {
        .game = game,
        .mode = request->seed ? MODE_PRACTICE : MODE_SOLO,
        .key = request->seed ? random_key_from_seed(request->seed)
                             : random_fresh_key(&session->arcade->keys),
    };
    Match *match = play_start(session, &plan, request->options);
    if (match)
        play_report(session, match, 0);
}

static void run_new(Session *session, const void *object)
{
    const NewRequest *request = object;
    int game = command_find_game(session, request->game);
    if (game >= 0)
        start_match(session, game, request);
}

static void run_play(Session *session, const void *object)
{
    const NewRequest *request = object;
    int game = command_find_game(session, request->game);
    if (game < 0)
        return;
    Match *match = player_latest_match(session->player, game);
    const Member *member = session->player->member;
    if (session->away && session->away->place.seated && session->away->place.game == game) {
        session->match = NULL;
        away_forward(session, session->away->node, &command_play,
                     &(NewRequest){.game = request->game});
    } else if (member && table_is_seated(member) && member->room->game == game) {
        session->match = member->room->match;
        table_look(member, false);
    } else if (!match)
        start_match(session, game, request);
    else if (request->seed || request->options.json || request->options.words)
        session_refuse_as(session, &unfinished, games[game]->name);
    else
        play_return_to(session, match);
}

static Match *room_match(const Session *session)
{
    const Member *member = session->player->member;
    return member && member->room ? member->room->match : NULL;
}

static Match *play_find(Session *session, const char *name)
{
    Match *in_room = room_match(session);
    Match *match = session->match ? session->match : in_room;
    if (name)
        match = in_room && in_room->id == match_id_of(name)
                    ? in_room
                    : player_find_match(session->player, match_id_of(name));
    if (match && match->day && match->day < arcade_today(session->arcade))
        match_unseal(match);
    if (match) // a spectator never points at the room's, so that nothing must tell it of the next
        session->match =
            match == in_room && session->player->member->role != ROLE_PLAYER ? NULL : match;
    else
        session_refuse_as(session, &refusal_no_match, name ? name : "");
    return match;
}

Match *play_find_live(Session *session, const char *name)
{
    Match *match = play_find(session, name);
    if (!match || session_live_match(session))
        return match;
    bool onlooker = match == room_match(session) && session->player->member->seat == NO_SEAT;
    session_refuse_as(session, onlooker ? &refusal_no_match : &game_over, "");
    return NULL;
}

static void run_move(Session *session, const void *object)
{
    const MoveRequest *request = object;
    Match *match = play_find_live(session, request->match);
    if (!match)
        return;
    size_t offset = match->events.length;
    Refusal refusal;
    if (match->seats) {
        table_move(session->player->member, request->move, request->turn);
    } else if (request->turn != ANY_TURN && request->turn != match->turn) {
        session_refuse_as(session, &refusal_stale_turn, "");
    } else if (!player_has_memory(session->player, &refusal) ||
               !match_move(match, request->move, &refusal)) {
        session_refuse(session, &refusal);
    } else {
        play_report(session, match, offset);
    }
}

static void run_resign(Session *session, const void *request)
{
    Match *match = play_find_live(session, ((const MatchRequest *)request)->match);
    if (!match)
        return;
    if (match->seats) {
        Room *room = session->player->member->room;
        table_withdraw(session->player->member, "resigned", session);
        table_sweep(room);
        return;
    }
    size_t offset = match->events.length;
    match_resign(match);
    play_report(session, match, offset);
}

void play_look(Session *session, const Moved *moved)
{
    large_reply_send_copy(session, (Value){&play_looked, moved},
                          large_reply_size_of_events(moved->events.length));
}

static void run_look(Session *session, const void *request)
{
    const Match *match = play_find(session, ((const MatchRequest *)request)->match);
    if (!match)
        return;
    if (match == room_match(session)) {
        table_look(session->player->member, true);
        return;
    }
    GameScratch view;
    Buffer told = {0};
    if (match->seats && !match->sealed)
        shared_match_events(match, match->seat, 0, &told);
    play_look(session, &(Moved){.view = match->seats ? shared_match_view(match, match->seat, &view)
                                                     : match_view(match, &view),
                                .events = events_since(told.length ? &told : &match->events, 0)});
    buffer_fini(&told);
}

#define NEW_FIELDS                                                                \
    FIELD(NewRequest, game, AS_STRING), FIELD(NewRequest, options, AS_ARGUMENTS), \
        FIELD(NewRequest, seed, AS_STRING, .optional = true, .max = LONGEST_SEED)
#define MATCH_FIELD(Type) FIELD(Type, match, AS_STRING, .optional = true)

const Command command_new = {
    .request = REQUEST("new", NewRequest, NEW_FIELDS),
    .json_only = true,
    .run = run_new,
    .sends = MESSAGES(&play_moved, &too_many_matches),
};

const Command command_play = {
    .request = REQUEST("play", NewRequest, NEW_FIELDS),
    .topic = TOPIC_PLAY,
    .run = run_play,
    .sends = MESSAGES(&play_moved, &too_many_matches, &unfinished),
};

const Command command_move = {
    .request = REQUEST(
        "move", MoveRequest, FIELD(MoveRequest, move, AS_STRING), MATCH_FIELD(MoveRequest),
        FIELD(MoveRequest, turn, AS_INT_IN(0, INT32_MAX), .optional = true, .initial = ANY_TURN)),
    .json_only = true,
    .route = ROUTE_MATCH,
    .run = run_move,
    .sends = MESSAGES(&play_moved, &refusal_no_match, &game_over, &refusal_stale_turn,
                      &refusal_not_your_turn),
};

const Command command_resign = {
    .request = REQUEST("resign", MatchRequest, MATCH_FIELD(MatchRequest)),
    .topic = TOPIC_PLAY,
    .route = ROUTE_MATCH,
    .run = run_resign,
    .sends = MESSAGES(&play_moved, &refusal_no_match, &game_over),
};

const Command command_look = {
    .request = REQUEST("look", MatchRequest, MATCH_FIELD(MatchRequest)),
    .topic = TOPIC_PLAY,
    .route = ROUTE_MATCH,
    .run = run_look,
    .sends = MESSAGES(&play_looked, &refusal_no_match),
};
