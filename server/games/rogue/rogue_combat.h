// The arithmetic of one action, the same for players and monsters.
#pragma once

#include "server/games/rogue/rogue_data.h"

typedef struct {
    int32_t hp;
    int32_t stats[STATS];
} Unit;

// An action's chance in percent, and the HP that it moves when it succeeds.
typedef struct {
    Action action;
    int32_t chance, least, most;
} Odds;

typedef struct {
    bool success;
    int32_t amount; // HP really moved
    int32_t blow;   // the damage before the target's HP limited it
} Effect;

// No stat grows past this, which keeps every product within 64 bits.
enum { UNIT_MOST_STAT = 1000000 };

int32_t combat_chance(const RogueNumbers *numbers, const Unit *actor, Action action);
int32_t combat_top_roll(const Unit *actor);
// The damage of one roll, before the target's HP limits it.
int32_t combat_damage(const RogueNumbers *numbers, Action action, int32_t roll, const Unit *target);
Odds combat_odds(const RogueNumbers *numbers, const Unit *actor, Action action, const Unit *target);
// Rolls and applies an action. What a won gamble does is left to the caller.
Effect combat_act(const RogueNumbers *numbers, Unit *actor, Action action, Unit *target,
                  Random *dice);

// These return how much really changed.
int32_t combat_heal(Unit *unit, int64_t amount);
int32_t combat_raise(const RogueNumbers *numbers, Unit *unit, Stat stat, int64_t amount);
// `percent` of the HP that the unit has lost.
int32_t combat_share_of_lost(const Unit *unit, int32_t percent);
// What a failed heal takes.
int32_t combat_heal_cost(const RogueNumbers *numbers, const Unit *unit);
// The weight of a monster's action at its present HP.
int32_t combat_weight(const MonsterKind *kind, const Unit *monster, Action action);
