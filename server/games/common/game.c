#include "server/games/common/game.h"

const char *const status_names[] = {"playing", "won", "lost", "drawn", NULL};

const char *const mode_names[] = {"solo", "practice", "daily", "arena", "race",
                                  "duel", "coop",     "party", NULL};
const char *const strength_names[] = {"easy", "normal", "hard", NULL};

const Message event_started = {MESSAGE(
    "started", "event.started", Started, FIELD(Started, game, AS_CHARS),
    FIELD(Started, mode, AS_ENUM(mode_names), .optional = true), FIELD(Started, key_hash, AS_KEY))};

const Message event_over = {
    MESSAGE("over", "event.over", Over, FIELD(Over, outcome, AS_ENUM(status_names)),
            FIELD(Over, reason, AS_CHARS), FIELD(Over, key, AS_KEY, .optional = true))};

const Message event_focus = {
    MESSAGE("focus", "event.focus", Focus,
            FIELD(Focus, seat, AS_INT, .optional = true, .initial = NO_SEAT)),
    .board_unchanged = true};

const Message event_placed = {MESSAGE("placed", "event.placed", Placed, FIELD(Placed, seat, AS_INT),
                                      FIELD(Placed, outcome, AS_ENUM(status_names)),
                                      FIELD(Placed, reason, AS_CHARS))};

const Message *const game_common_events[] = {&event_started, &event_over, &event_focus,
                                             &event_placed, NULL};

const Message refusal_illegal_move = {REFUSAL("illegal_move", "error.illegal_move")};

Play play_within(const Play *play, void *state)
{
    Play part = *play;
    part.state = state;
    return part;
}

void play_focus(Play *play, int32_t seat)
{
    if (play->focus != seat)
        EMIT(play, event_focus, Focus, .seat = seat);
    play->focus = seat;
}

void play_finish_together(Play *play, Status status, const char *reason)
{
    for (int seat = 0; seat < play->seats; seat++)
        if (play->outcomes[seat] == STATUS_PLAYING)
            play->outcomes[seat] = (uint8_t)status;
    play->reason = reason;
}

const ModeRules *game_mode(const Game *game, Mode mode)
{
    if (mode <= MODE_RACE)
        return mode == MODE_RACE ? &race_mode : &solo_mode;
    return game->shared && game->shared->mode == mode ? game->shared : NULL;
}

RoomModes game_room_modes(const Game *game)
{
    return game->shared ? (RoomModes){{game->shared, &race_mode}} : (RoomModes){{&race_mode}};
}

const ModeRules *game_rival_mode(const Game *game)
{
    return game->shared && game->shared->rivals ? game->shared : &race_mode;
}

int64_t game_merit(const Game *game, bool won, int32_t measure)
{
    if (game->more_is_better)
        return (int64_t)measure * 2 + won;
    return won ? INT32_MAX - measure : 0;
}
