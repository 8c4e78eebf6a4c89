// Near-best play of one roguelike battle, by value iteration on a grid over both sides' HP.
#pragma once

#include "server/games/rogue/rogue_combat.h"

enum { SOLVER_POINTS = 28 };

typedef struct {
    RogueNumbers numbers;
    MonsterKind kind;
    Unit player, monster; // only their stats count
    bool last;            // no battle follows, so the HP left is worth nothing
    bool blind;           // choose without looking at the intent
} Battle;

typedef struct {
    Battle battle;
    // By the player's HP and the monster's, before the monster has chosen.
    float value[SOLVER_POINTS][SOLVER_POINTS];
} Solution;

void solver_solve(Solution *solution, const Battle *battle);
// The worth of each action, 0 to 1: the chance to win, less a little for the HP that it costs.
void solver_rate(const Solution *solution, int32_t player_hp, int32_t monster_hp, Action intent,
                 float worth[ACTIONS]);
// The same for a battle that has yet to begin.
float solver_rate_start(const Solution *solution, int32_t player_hp);
Action solver_best(const float worth[ACTIONS]);
