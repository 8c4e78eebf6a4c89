// Each chooses a secret, then they guess in turn, and both get the same number of turns.
#include "server/games/baseball/baseball.h"

enum { SEATS = 2 };

// A side's `secret` is the one that it must find: its rival chose it.
typedef struct {
    Baseball sides[SEATS];
} Duel;

typedef struct {
    int32_t seat;
} Chose;

static const Message duel_state = {
    PART(Duel, FIELD_NAMED("first", Duel, sides[0], AS_OBJECT(baseball_duel_side)),
         FIELD_NAMED("second", Duel, sides[1], AS_OBJECT(baseball_duel_side)))};
static const Message chose = {
    MESSAGE("chose", "baseball.chose", Chose, FIELD(Chose, seat, AS_INT))};

static const char *own_secret(const Duel *duel, int seat)
{
    return duel->sides[!seat].secret;
}

static bool is_choosing(const Duel *duel)
{
    return !*duel->sides[0].secret || !*duel->sides[1].secret;
}

static bool has_solved(const Baseball *side)
{
    return side->recent_count &&
           side->recent[side->recent_count - 1].strikes == side->options.digits;
}

static void start(Play *play, const void *options, const DataTable *data)
{
    (void)data;
    for (int seat = 0; seat < SEATS; seat++)
        ((Duel *)play->state)->sides[seat].options = *(const BaseballOptions *)options;
}

static bool awaits(const void *state, int seat)
{
    const Duel *duel = state;
    if (is_choosing(duel))
        return !*own_secret(duel, seat);
    return seat == (duel->sides[0].tries > duel->sides[1].tries);
}

static bool move(Play *play, const char *number)
{
    Duel *duel = play->state;
    if (is_choosing(duel)) {
        if (!baseball_check_number(duel->sides[0].options, number, play->refusal))
            return false;
        SET_STRING(duel->sides[!play->seat].secret, number);
        EMIT(play, chose, Chose, .seat = play->seat);
        return true;
    }
    Play side = play_within(play, &duel->sides[play->seat]);
    if (!baseball_game.move(&side, number))
        return false;
    bool solved[] = {has_solved(&duel->sides[0]), has_solved(&duel->sides[1])};
    if (play->seat == 0 || (!solved[0] && !solved[1]))
        return true;
    for (int seat = 0; seat < SEATS; seat++)
        play->outcomes[seat] = solved[seat] == solved[!seat] ? STATUS_DRAWN
                               : solved[seat]                ? STATUS_WON
                                                             : STATUS_LOST;
    play->reason = "solved";
    return true;
}

static const Message *show(SeatState at, void *target)
{
    const Duel *duel = at.state;
    BaseballView *view = target;
    view->options = duel->sides[0].options;
    if (at.seat != NO_SEAT) {
        baseball_game.show(&duel->sides[at.seat], view);
        view->own_secret = own_secret(duel, at.seat);
    }
    view->choosing = is_choosing(duel);
    return baseball_game.view;
}

static int32_t measure(SeatState at)
{
    return ((const Duel *)at.state)->sides[at.seat].tries;
}

static const char *expand(SeatState at, char *typed)
{
    return baseball_game.expand(&((const Duel *)at.state)->sides[at.seat], typed);
}

const ModeRules baseball_duel = {
    .mode = MODE_DUEL,
    .most_seats = SEATS,
    .rivals = true,
    .events = MESSAGES(&chose),
    .state = &duel_state,
    .start = start,
    .awaits = awaits,
    .move = move,
    .show = show,
    .measure = measure,
    .expand = expand,
};
