#include "server/games/rogue/rogue_combat.h"

int32_t combat_chance(const RogueNumbers *numbers, const Unit *actor, Action action)
{
    return MIN(100, 100 - numbers->requirement[action] + actor->stats[STAT_LUCK]);
}

int32_t combat_top_roll(const Unit *actor)
{
    int64_t top = (int64_t)actor->stats[STAT_ATTACK] * (100 + actor->stats[STAT_MAX_ATTACK]) / 100;
    return (int32_t)MIN(top, (int64_t)UNIT_MOST_STAT * 100);
}

int32_t combat_damage(const RogueNumbers *numbers, Action action, int32_t roll, const Unit *target)
{
    int64_t factor = action == ACTION_SPECIAL ? numbers->special_damage : 100;
    int64_t through = 100 - MIN(target->stats[STAT_DEFENSE], numbers->defense_cap);
    int64_t damage = (roll * factor * through + 5000) / 10000;
    return (int32_t)MAX(damage, 1);
}

int32_t combat_share_of_lost(const Unit *unit, int32_t percent)
{
    return (unit->stats[STAT_MAX_HP] - unit->hp) * percent / 100;
}

int32_t combat_heal_cost(const RogueNumbers *numbers, const Unit *unit)
{
    return unit->hp * numbers->heal_failure / 100;
}

Odds combat_odds(const RogueNumbers *numbers, const Unit *actor, Action action, const Unit *target)
{
    Odds odds = {.action = action, .chance = combat_chance(numbers, actor, action)};
    if (action == ACTION_HEAL) {
        odds.least = odds.most = combat_share_of_lost(actor, numbers->heal_success);
    } else if (action != ACTION_GAMBLE) {
        odds.least = combat_damage(numbers, action, actor->stats[STAT_ATTACK], target);
        odds.most = combat_damage(numbers, action, combat_top_roll(actor), target);
    }
    return odds;
}

static int32_t hurt(Unit *unit, int32_t amount)
{
    amount = MIN(amount, unit->hp);
    unit->hp -= amount;
    return amount;
}

int32_t combat_heal(Unit *unit, int64_t amount)
{
    int32_t healed = (int32_t)MIN(amount, unit->stats[STAT_MAX_HP] - unit->hp);
    unit->hp += healed;
    return healed;
}

Effect combat_act(const RogueNumbers *numbers, Unit *actor, Action action, Unit *target,
                  Random *dice)
{
    bool success = (int32_t)random_below(dice, 100) < combat_chance(numbers, actor, action);
    if (action == ACTION_HEAL && success)
        return (Effect){true,
                        combat_heal(actor, combat_share_of_lost(actor, numbers->heal_success))};
    if (action == ACTION_HEAL)
        return (Effect){false, hurt(actor, combat_heal_cost(numbers, actor))};
    if (action == ACTION_GAMBLE || !success)
        return (Effect){success, 0};
    int32_t least = actor->stats[STAT_ATTACK];
    int32_t roll =
        least + (int32_t)random_below(dice, (uint32_t)(combat_top_roll(actor) - least + 1));
    int32_t blow = combat_damage(numbers, action, roll, target);
    return (Effect){true, hurt(target, blow), blow};
}

int32_t combat_raise(const RogueNumbers *numbers, Unit *unit, Stat stat, int64_t amount)
{
    int32_t cap = stat == STAT_DEFENSE ? numbers->defense_cap : UNIT_MOST_STAT;
    int32_t rise = (int32_t)MAX(0, MIN(amount, cap - unit->stats[stat]));
    unit->stats[stat] += rise;
    if (stat == STAT_MAX_HP)
        unit->hp += rise;
    return rise;
}

int32_t combat_weight(const MonsterKind *kind, const Unit *monster, Action action)
{
    bool healthy = monster->hp * 2 > monster->stats[STAT_MAX_HP];
    return action == ACTION_HEAL && healthy ? 0 : kind->weights[action];
}
