// For any game: each seat plays its own match from the one key, and the best result wins.
#include "server/games/game.h"

typedef struct {
    const Game *game;
    Status results[GAME_MOST_SEATS]; // of the seats' own matches
    int32_t moves[GAME_MOST_SEATS];
    bool stopped[GAME_MOST_SEATS];
    int64_t states[];
} Race;

typedef struct {
    ViewHead head;
} Stands;

static const Message stands_view = {MESSAGE("race", "race.view", Stands, VIEW_HEAD_FIELDS(Stands))};

static size_t stride(const Game *game)
{
    return roundup(game->state->size, sizeof(int64_t));
}

static size_t state_size(const Game *game)
{
    return sizeof(Race) + GAME_MOST_SEATS * stride(game);
}

static void *state_of(const Race *race, int seat)
{
    return (char *)race->states + (size_t)seat * stride(race->game);
}

static void start(Play *play, const void *options, const DataTable *data)
{
    Race *race = play->state;
    race->game = play->game;
    for (int seat = 0; seat < play->seats; seat++) {
        Play own = play_within(play, state_of(race, seat));
        own.seat = seat;
        play_focus(play, seat);
        race->game->start(&own, options, data);
    }
    play_focus(play, NO_SEAT);
}

static bool awaits(const void *state, int seat)
{
    const Race *race = state;
    return race->results[seat] == STATUS_PLAYING && !race->stopped[seat];
}

static int32_t measure(const void *state, int seat)
{
    const Race *race = state;
    return race->game->measure(state_of(race, seat));
}

// Where fewer is better, a seat that can no longer draw level does not keep the others waiting.
// It plays on if the leader leaves.
static void judge(Play *play)
{
    Race *race = play->state;
    const Game *game = race->game;
    int64_t merits[GAME_MOST_SEATS] = {0}, best = -1;
    for (int seat = 0; seat < play->seats; seat++) {
        bool unfinished = race->results[seat] == STATUS_PLAYING;
        merits[seat] = game_merit(game, race->results[seat] != STATUS_LOST,
                                  measure(race, seat) + (unfinished && game->every_move_counts));
        if (play->outcomes[seat] == STATUS_PLAYING && !unfinished)
            best = MAX(best, merits[seat]);
    }
    int winners = 0, running = 0;
    for (int seat = 0; seat < play->seats; seat++) {
        if (play->outcomes[seat] != STATUS_PLAYING)
            continue;
        race->stopped[seat] = !game->more_is_better && merits[seat] < best;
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
    Play own = play_within(play, state_of(race, play->seat));
    play_focus(play, play->seat);
    if (!race->game->move(&own, text))
        return false;
    play_focus(play, NO_SEAT);
    bool at_limit = ++race->moves[play->seat] >= GAME_MOST_MOVES && own.status == STATUS_PLAYING;
    race->results[play->seat] = at_limit ? STATUS_LOST : own.status;
    judge(play);
    return true;
}

static const Message *show(const void *state, int seat, void *view)
{
    const Race *race = state;
    ViewHead *head = view;
    if (seat == NO_SEAT)
        return &stands_view;
    // The game draws its own match, which may have ended before the race, or not at all.
    Status status = head->status;
    head->status = race->results[seat] == STATUS_PLAYING && status != STATUS_PLAYING
                       ? STATUS_LOST
                       : race->results[seat];
    race->game->show(state_of(race, seat), view);
    head->status = status;
    return race->game->view;
}

static const char *expand(const void *state, int seat, char *typed)
{
    const Race *race = state;
    return race->game->expand ? race->game->expand(state_of(race, seat), typed) : typed;
}

const SharedMode race_mode = {
    .mode = MODE_RACE,
    .most_seats = GAME_MOST_SEATS,
    .rivals = true,
    .own_pace = true,
    .view = &stands_view,
    .state_size = state_size,
    .start = start,
    .awaits = awaits,
    .move = move,
    .leave = judge,
    .show = show,
    .measure = measure,
    .expand = expand,
};
