// For any game: one seat, whose state is the game's own.
#include "server/games/common/game.h"

static void start(Play *play, const void *options, const DataTable *data)
{
    play->game->start(play, options, data);
}

static bool awaits(const void *state, int seat)
{
    (void)state;
    return seat == 0;
}

static void abandon(Play *play)
{
    if (play->game->abandon)
        play->game->abandon(play);
}

static bool move(Play *play, const char *text)
{
    if (!play->game->move(play, text))
        return false;
    if (play->status == STATUS_PLAYING && play->turn + 1 >= GAME_MOST_MOVES) {
        abandon(play);
        play_finish(play, STATUS_LOST, "move_limit");
    }
    play->outcomes[0] = (uint8_t)play->status;
    return true;
}

static const Message *show(SeatState at, void *view)
{
    at.game->show(at.state, view);
    return at.game->view;
}

static int32_t measure(SeatState at)
{
    return at.game->measure(at.state);
}

static const char *expand(SeatState at, char *typed)
{
    return at.game->expand ? at.game->expand(at.state, typed) : typed;
}

const ModeRules solo_mode = {
    .mode = MODE_SOLO,
    .most_seats = 1,
    .tallied = true,
    .start = start,
    .awaits = awaits,
    .move = move,
    .abandon = abandon,
    .show = show,
    .measure = measure,
    .expand = expand,
};
