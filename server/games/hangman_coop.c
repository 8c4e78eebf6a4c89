// One word, nine shared lives, and turns in order.
#include "server/games/hangman.h"

typedef struct {
    Hangman game;
    int32_t seat; // whose turn it is
} Coop;

static size_t state_size(const Game *game)
{
    (void)game;
    return sizeof(Coop);
}

static void start(Play *play, const void *options, const DataTable *data)
{
    Play solo = play_within(play, &((Coop *)play->state)->game);
    hangman_game.start(&solo, options, data);
}

static bool awaits(const void *state, int seat)
{
    return ((const Coop *)state)->seat == seat;
}

static void pass_turn(Play *play)
{
    Coop *coop = play->state;
    do
        coop->seat = (coop->seat + 1) % play->seats;
    while (play->outcomes[coop->seat] != STATUS_PLAYING);
}

static bool move(Play *play, const char *text)
{
    Play solo = play_within(play, &((Coop *)play->state)->game);
    if (!hangman_game.move(&solo, text))
        return false;
    if (solo.status == STATUS_PLAYING)
        pass_turn(play);
    else
        play_finish_together(play, solo.status, solo.reason);
    return true;
}

static void leave(Play *play)
{
    if (awaits(play->state, play->seat))
        pass_turn(play);
}

static const Message *show(const void *state, int seat, void *view)
{
    (void)seat;
    hangman_game.show(&((const Coop *)state)->game, view);
    return hangman_game.view;
}

static int32_t measure(const void *state, int seat)
{
    (void)seat;
    return hangman_game.measure(&((const Coop *)state)->game);
}

const SharedMode hangman_coop = {
    .mode = MODE_COOP,
    .most_seats = GAME_MOST_SEATS,
    .state_size = state_size,
    .start = start,
    .awaits = awaits,
    .move = move,
    .leave = leave,
    .show = show,
    .measure = measure,
};
