// One word, nine shared lives, and turns in order.
#include "server/games/hangman/hangman.h"

typedef struct {
    Hangman game;
    int32_t seat; // whose turn it is
} Coop;

static const Message coop_state = {PART(Coop, FIELD(Coop, game, AS_OBJECT(hangman_state)),
                                        FIELD(Coop, seat, AS_INT_IN(0, GAME_MOST_SEATS - 1)))};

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

static const Message *show(SeatState at, void *view)
{
    hangman_game.show(&((const Coop *)at.state)->game, view);
    return hangman_game.view;
}

static int32_t measure(SeatState at)
{
    return hangman_game.measure(&((const Coop *)at.state)->game);
}

const ModeRules hangman_coop = {
    .mode = MODE_COOP,
    .most_seats = GAME_MOST_SEATS,
    .state = &coop_state,
    .start = start,
    .awaits = awaits,
    .move = move,
    .leave = leave,
    .show = show,
    .measure = measure,
};
