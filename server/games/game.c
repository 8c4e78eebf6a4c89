#include "server/games/game.h"

const char *const status_names[] = {"playing", "won", "lost", "drawn", NULL};

const Message event_started = {MESSAGE("started", "event.started", Started,
                                       FIELD(Started, game, AS_CHARS),
                                       FIELD(Started, practice, AS_BOOL, .optional = true))};

const Message event_over = {MESSAGE("over", "event.over", Over,
                                    FIELD(Over, outcome, AS_ENUM(status_names)),
                                    FIELD(Over, reason, AS_CHARS))};

const Message refusal_illegal_move = {REFUSAL("illegal_move", "error.illegal_move")};

int game_find(const char *name)
{
    for (size_t i = 0; i < game_count; i++)
        if (strcmp(games[i]->name, name) == 0)
            return (int)i;
    return -1;
}
