// For any game: each seat plays its own match from the one key, and the best result wins.
#include "server/games/common/game.h"

typedef struct {
    Status result; // of its own match
    bool stopped;
} Racer;

typedef struct {
    int32_t count;
    Racer racers[GAME_MOST_SEATS];
} Race;

typedef struct {
    ViewHead head;
} SpectatorView;

static const Message racer_part = {
    PART(Racer, FIELD(Racer, result, AS_ENUM(status_names)), FIELD(Racer, stopped, AS_BOOL))};
static const Message race_state = {
    PART(Race, FIELD(Race, racers, AS_ARRAY(racer_part, Race, count)))};
static const Message spectator_view = {
    MESSAGE("race", "race.view", SpectatorView, VIEW_HEAD_FIELDS(SpectatorView))};

static void *state_of(const Game *game, const void *race, int seat)
{
    return (char *)race + game_state_size(&race_state) +
           (size_t)seat * game_state_size(game->state);
}

static SeatState alone(SeatState at)
{
    return (SeatState){at.game, state_of(at.game, at.state, at.seat)};
}

static void start(Play *play, const void *options, const DataTable *data)
{
    Race *race = play->state;
    race->count = play->seats;
    for (int seat = 0; seat < play->seats; seat++) {
        Play own = play_within(play, state_of(play->game, race, seat));
        own.seat = seat;
        play_focus(play, seat);
        play->game->start(&own, options, data);
    }
    play_focus(play, NO_SEAT);
}

static bool awaits(const void *state, int seat)
{
    const Race *race = state;
    return race->racers[seat].result == STATUS_PLAYING && !race->racers[seat].stopped;
}

static bool has_finished(const void *state, int seat)
{
    return ((const Race *)state)->racers[seat].result != STATUS_PLAYING;
}

static int32_t measure(SeatState at)
{
    return solo_mode.measure(alone(at));
}

// Where fewer is better, a seat that can no longer draw level does not keep the others waiting.
// It plays on if the leader leaves.
static void judge(Play *play)
{
    Race *race = play->state;
    const Game *game = play->game;
    int64_t merits[GAME_MOST_SEATS] = {0}, best = -1;
    for (int seat = 0; seat < play->seats; seat++) {
        bool unfinished = race->racers[seat].result == STATUS_PLAYING;
        merits[seat] = game_merit(game, race->racers[seat].result != STATUS_LOST,
                                  measure((SeatState){game, race, seat}) +
                                      (unfinished && game->every_move_counts));
        if (play->outcomes[seat] == STATUS_PLAYING && !unfinished)
            best = MAX(best, merits[seat]);
    }
    int winners = 0, running = 0;
    for (int seat = 0; seat < play->seats; seat++) {
        if (play->outcomes[seat] != STATUS_PLAYING)
            continue;
        race->racers[seat].stopped = !game->more_is_better && merits[seat] < best;
        running += awaits(race, seat);
        winners += merits[seat] == best;
    }
    for (int seat = 0; !running && seat < play->seats; seat++)
        if (play->outcomes[seat] == STATUS_PLAYING)
            play->outcomes[seat] = merits[seat] < best ? STATUS_LOST
                                   : winners > 1       ? STATUS_DRAWN
                                                       : STATUS_WON;
    play->reason = "raced";
}

static bool move(Play *play, const char *text)
{
    Race *race = play->state;
    Play own = play_within(play, state_of(play->game, race, play->seat));
    play_focus(play, play->seat);
    if (!play->game->move(&own, text))
        return false;
    play_focus(play, NO_SEAT);
    bool at_limit = play->turn + 1 >= GAME_MOST_MOVES && own.status == STATUS_PLAYING;
    race->racers[play->seat].result = at_limit ? STATUS_LOST : own.status;
    judge(play);
    return true;
}

static const Message *show(SeatState at, void *view)
{
    if (at.seat == NO_SEAT)
        return &spectator_view;
    // The game draws its own match, which may have ended before the race, or not at all.
    ViewHead *head = view;
    Status status = head->status, own = ((const Race *)at.state)->racers[at.seat].result;
    head->status = own == STATUS_PLAYING && status != STATUS_PLAYING ? STATUS_LOST : own;
    const Message *message = solo_mode.show(alone(at), view);
    head->status = status;
    return message;
}

static const char *expand(SeatState at, char *typed)
{
    return solo_mode.expand(alone(at), typed);
}

const ModeRules race_mode = {
    .mode = MODE_RACE,
    .most_seats = GAME_MOST_SEATS,
    .rivals = true,
    .own_pace = true,
    .view = &spectator_view,
    .state = &race_state,
    .start = start,
    .awaits = awaits,
    .has_finished = has_finished,
    .move = move,
    .leave = judge,
    .show = show,
    .measure = measure,
    .expand = expand,
};
