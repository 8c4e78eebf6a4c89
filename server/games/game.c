#include "server/games/game.h"

const char *const status_names[] = {"playing", "won", "lost", "drawn", NULL};

const char *const mode_names[] = {"solo", "practice", "daily", NULL};

const Message event_started = {MESSAGE(
    "started", "event.started", Started, FIELD(Started, game, AS_CHARS),
    FIELD(Started, mode, AS_ENUM(mode_names), .optional = true), FIELD(Started, key_hash, AS_KEY))};

const Message event_over = {
    MESSAGE("over", "event.over", Over, FIELD(Over, outcome, AS_ENUM(status_names)),
            FIELD(Over, reason, AS_CHARS), FIELD(Over, key, AS_KEY, .optional = true))};

const Message *const game_common_events[] = {&event_started, &event_over, NULL};

const Message refusal_illegal_move = {REFUSAL("illegal_move", "error.illegal_move")};

int64_t game_merit(const Game *game, bool won, int32_t measure)
{
    if (game->more_is_better)
        return (int64_t)measure * 2 + won;
    return won ? INT32_MAX - measure : 0;
}

int game_find(const char *name)
{
    for (size_t i = 0; i < game_count; i++)
        if (strcmp(games[i]->name, name) == 0)
            return (int)i;
    return -1;
}
