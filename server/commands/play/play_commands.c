// Starting, playing and leaving matches.
#include <ctype.h>

#include "server/commands/play/play.h"
#include "server/match/match_view.h"
#include "server/players/player_matches.h"
#include "server/players/results.h"
#include "server/rooms/room_match.h"
#include "server/session/followers.h"

enum { LONGEST_SEED = 128 };

typedef struct {
    const char *game;
    Arguments options;
    const char *seed;
} NewRequest;

typedef struct {
    const char *match;
} MatchRequest;

static const Message refusal_no_match = {REFUSAL("no_match", "error.no_match")};
static const Message game_over = {REFUSAL("game_over", "error.game_over")};
static const Message daily_closed = {REFUSAL("game_over", "error.daily_closed")};
static const Message refusal_stale_turn = {REFUSAL("stale_turn", "error.stale_turn")};
static const Message too_many_matches = {REFUSAL("too_many_matches", "error.too_many_matches")};
static const Message unfinished = {REFUSAL("unfinished_match", "error.unfinished_match")};

static void show(Session *session, Match *match, size_t offset, BadgeSet earned)
{
    Player *player = session->player;
    GameScratch view;
    BadgeViews badges;
    bool over = match->status != STATUS_PLAYING;
    player->current = match;
    Moved reply = {
        .events = events_since(&match->events, offset),
        .view = match_view(match, 0, &view),
        .badges =
            badges_show(&session->runtime->content->badges, &player->counters, earned, &badges),
        .game = games[match->game]->name,
        .mode = match->mode,
        .over = over,
        .invite = over && match->mode != MODE_PRACTICE && !player->registration,
    };
    if (offset || match->mode != MODE_PRACTICE) // whose first event says it
        match_update_mark(&reply, match);
    // A crash must not give a second attempt at the daily challenge either.
    if (over || (offset == 0 && match->day))
        session_reply_saved(session, player, &play_moved, &reply);
    else
        session_reply(session, &play_moved, &reply);
    if (!player->followers || match->sealed)
        return;
    ((ViewHead *)(void *)&view)->your_turn = false;
    followers_publish(session->sessions, player,
                      (Value){&play_update, &(Moved){.events = reply.events,
                                                     .view = reply.view,
                                                     .game = reply.game,
                                                     .mark = reply.mark}});
}

// The player's place in the room whose match this is, or NULL if the match is its own.
static Member *member_in(const Player *player, const Match *match)
{
    Member *member = member_of(player);
    return member && member->room->match == match ? member : NULL;
}

static int seat_in(const Player *player, const Match *match)
{
    const Member *member = member_in(player, match);
    return member ? member->seat : match->seat;
}

void play_report(Session *session, Match *match, size_t offset)
{
    Member *member = member_in(session->player, match);
    if (member)
        room_match_report(member, offset, session);
    else
        show(session, match, offset, results_count(session->player, match, offset));
}

void play_return_to(Session *session, Match *match)
{
    show(session, match, match->events.length, 0);
}

// On a crowded server everybody can still have one match of each game.
static bool has_room_for_match(const Player *player, int game, Refusal *refusal)
{
    const Limits *limits = &player->players->runtime->limits;
    bool crowded = player->players->open_matches >= (size_t)limits->all_matches;
    if (player->matches.count < (size_t)limits->matches &&
        !(crowded && player_latest_match(player, game)))
        return true;
    *refusal = (Refusal){.kind = &too_many_matches, .max = (int64_t)player->matches.count};
    return false;
}

static bool has_usual_options(const Match *match)
{
    FIELD_EACH (games[match->game]->options, field)
        if (!field_is_empty(field, match_options(match)))
            return false;
    return true;
}

bool play_may_start(const Session *session, int game, Refusal *refusal)
{
    return has_room_for_match(session->player, game, refusal) &&
           player_has_memory(session->player, refusal);
}

Match *play_start(Session *session, const MatchPlan *plan, Arguments arguments)
{
    GameScratch options;
    Refusal refusal;
    if (!play_may_start(session, plan->game, &refusal) ||
        !bind_arguments(games[plan->game]->options, &options, arguments, &refusal)) {
        session_refuse(session, &refusal);
        return NULL;
    }
    MatchPlan whole = *plan;
    whole.options = &options;
    Match *match = players_create_match(session->sessions->players, &whole);
    // It counts from its start, as 0 points until it ends, so leaving it open gains nothing.
    match->ranked =
        session->player->registration && match->mode == MODE_SOLO && has_usual_options(match);
    if (match->ranked)
        counters_standing(&session->player->counters, match->game)->ranked.played++;
    return match;
}

static void start_match(Session *session, int game, const NewRequest *request)
{
    MatchPlan plan = {
        .game = game,
        .mode = request->seed ? MODE_PRACTICE : MODE_SOLO,
        .key = request->seed ? random_key_from_seed(request->seed)
                             : random_fresh_key(&session->runtime->keys),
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
    Player *player = session->player;
    Match *match = player_latest_match(player, game);
    PlaceView place = place_view(player);
    if (place.seated && place.game == game) {
        player->current = NULL;
        if (member_of(player))
            room_match_show(member_of(player), &play_moved);
        else
            player->place->kind->forward(player->place, &command_play,
                                         &(NewRequest){.game = request->game});
    } else if (!match)
        start_match(session, game, request);
    else if (request->seed || request->options.json || request->options.words)
        session_refuse_as(session, &unfinished, games[game]->name);
    else
        play_return_to(session, match);
}

static Match *play_find(Session *session, const char *name)
{
    Player *player = session->player;
    const Member *member = member_of(player);
    Match *in_room = member ? member->room->match : NULL;
    Match *match = player->current ? player->current : in_room;
    if (name)
        match = in_room && in_room->id == match_id_of(name)
                    ? in_room
                    : player_find_match(player, match_id_of(name));
    if (match && match->day && match->day < runtime_first_open_day(session->runtime))
        match_unseal(match);
    if (match)
        player->current = match == in_room ? NULL : match;
    else
        session_refuse_as(session, &refusal_no_match, name ? name : "");
    return match;
}

Match *play_find_live(Session *session, const char *name)
{
    Match *match = play_find(session, name);
    if (!match)
        return NULL;
    int seat = seat_in(session->player, match);
    if (seat != NO_SEAT && match->outcomes[seat] == STATUS_PLAYING)
        return match;
    const Message *over = match->day && match_has_expired(match) ? &daily_closed : &game_over;
    session_refuse_as(session, seat == NO_SEAT ? &refusal_no_match : over, "");
    return NULL;
}

// What a screen offers: a move's number, its name in any language, or both.
static bool move_by_shorthand(const Session *session, Match *match, const char *text,
                              Refusal *refusal)
{
    if (isdigit((unsigned char)text[0]) && text[1] == ' ' && text[2] &&
        !strchr("0123456789 ,", text[2]))
        text += 2;
    char *rest = (char *)text;
    const char *alias = languages_resolve_alias(&session->runtime->content->languages,
                                                games[match->game]->name, &rest);
    char *typed =
        alias ? memory_format("%s%s%s", alias, *rest ? " " : "", rest) : memory_string(text);
    int seat = seat_in(session->player, match);
    bool played = match_move(match, seat, match_expand(match, seat, typed), refusal);
    free(typed);
    return played;
}

// A program's move is seldom a shorthand, and is refused for what is wrong with it as it stands.
static bool move_as_sent(const Session *session, Match *match, const char *text, Refusal *refusal)
{
    return match_move(match, seat_in(session->player, match), text, refusal) ||
           move_by_shorthand(session, match, text, &(Refusal){0});
}

// A room's match is never refused for its memory, since its clock would run on.
static void play_move(Session *session, Match *match, const char *move, bool typed)
{
    Player *player = session->player;
    size_t offset = match->events.length;
    Refusal refusal;
    if ((member_in(player, match) || player_has_memory(player, &refusal)) &&
        (typed ? move_by_shorthand(session, match, move, &refusal)
               : move_as_sent(session, match, move, &refusal)))
        play_report(session, match, offset);
    else
        session_refuse(session, &refusal);
}

static void run_move(Session *session, const void *object)
{
    const MoveRequest *request = object;
    Match *match = play_find_live(session, request->match);
    if (!match)
        return;
    if (request->turn == ANY_TURN ||
        request->turn == match_turn(match, seat_in(session->player, match)))
        play_move(session, match, request->move, false);
    else
        session_refuse_as(session, &refusal_stale_turn, "");
}

// As a person typed it, which may be a shorthand.
static void run_typed_move(Session *session, const void *request)
{
    Match *match = play_find_live(session, NULL);
    if (!match)
        return;
    play_move(session, match, ((const MoveRequest *)request)->move, true);
}

static void run_resign(Session *session, const void *request)
{
    Match *match = play_find_live(session, ((const MatchRequest *)request)->match);
    if (!match)
        return;
    size_t offset = match->events.length;
    match_resign(match, seat_in(session->player, match), "resigned");
    play_report(session, match, offset);
}

static void run_look(Session *session, const void *request)
{
    const Match *match = play_find(session, ((const MatchRequest *)request)->match);
    if (!match)
        return;
    const Member *member = member_in(session->player, match);
    if (member) {
        room_match_show(member, &play_looked);
        return;
    }
    GameScratch view;
    Buffer scratch = {0};
    Moved looked = {.view = match_view(match, match->seat, &view),
                    .events = match_events(match, match->seat, 0, &scratch)};
    match_update_mark(&looked, match);
    match_update_send_look(session, &looked);
    buffer_fini(&scratch);
}

#define NEW_FIELDS                                                                \
    FIELD(NewRequest, game, AS_STRING), FIELD(NewRequest, options, AS_ARGUMENTS), \
        FIELD(NewRequest, seed, AS_STRING, .optional = true, .max = LONGEST_SEED)
#define MATCH_FIELD(Type) FIELD(Type, match, AS_STRING, .optional = true)

const Command command_new = {
    .request = REQUEST("new", NewRequest, NEW_FIELDS),
    .topic = TOPIC_LOBBY,
    .run = run_new,
    .sends = MESSAGES(&play_moved, &too_many_matches),
};

const Command command_play = {
    .request = REQUEST("play", NewRequest, NEW_FIELDS),
    .topic = TOPIC_LOBBY,
    .run = run_play,
    .sends = MESSAGES(&play_moved, &too_many_matches, &unfinished),
};

const Command command_move = {
    .request = REQUEST(
        "move", MoveRequest, FIELD(MoveRequest, move, AS_STRING), MATCH_FIELD(MoveRequest),
        FIELD(MoveRequest, turn, AS_INT_IN(0, INT32_MAX), .optional = true, .initial = ANY_TURN)),
    .route = ROUTE_MATCH,
    .run = run_move,
    .sends = MESSAGES(&play_moved, &refusal_no_match, &game_over, &refusal_stale_turn,
                      &refusal_not_your_turn, &daily_closed),
};

const Command command_typed_move = {
    .request = REQUEST("typed_move", MoveRequest, FIELD(MoveRequest, move, AS_STRING),
                       MATCH_FIELD(MoveRequest)),
    .internal = true,
    .route = ROUTE_MATCH,
    .run = run_typed_move,
    .sends = MESSAGES(&play_moved),
};

const Command command_resign = {
    .request = REQUEST("resign", MatchRequest, MATCH_FIELD(MatchRequest)),
    .topic = TOPIC_LOBBY,
    .route = ROUTE_MATCH,
    .run = run_resign,
    .sends = MESSAGES(&play_moved, &refusal_no_match, &game_over),
};

const Command command_look = {
    .request = REQUEST("look", MatchRequest, MATCH_FIELD(MatchRequest)),
    .topic = TOPIC_LOBBY,
    .route = ROUTE_MATCH,
    .run = run_look,
    .sends = MESSAGES(&play_looked, &refusal_no_match),
};
