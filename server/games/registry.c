#include <assert.h>

#include "server/games/registry.h"

extern const Game hangman_game, baseball_game, rogue_game;

const Game *const games[] = {&hangman_game, &baseball_game, &rogue_game};
const size_t game_count = COUNT_OF(games);

static_assert(COUNT_OF(games) <= GAME_MOST, "raise GAME_MOST");

int game_find(const char *name)
{
    for (size_t i = 0; i < game_count; i++)
        if (memory_same_name(games[i]->name, name))
            return (int)i;
    return -1;
}
