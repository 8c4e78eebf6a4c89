#include <assert.h>

#include "server/games/game.h"

extern const Game hangman_game, baseball_game, rogue_game;

const Game *const games[] = {&hangman_game, &baseball_game, &rogue_game};
const size_t game_count = COUNT_OF(games);

static_assert(COUNT_OF(games) <= GAME_MOST, "raise GAME_MOST");
