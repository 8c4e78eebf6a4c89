#include "server/games/rogue/rogue_solver.h"

enum { POINTS = SOLVER_POINTS, SWEEPS = 14, MOST_ROLLS = 32 };
enum { BLOWS = ACTION_SPECIAL + 1 };

// How much of the run's chances a win with no HP left gives away.
static const float cost_of_all_hp = 0.3F;

// Where one side's HP may stand after an action, as weights on the grid.
typedef struct {
    float dead;
    int first, last;
    float at[POINTS];
} Spread;

#define NO_SPREAD ((Spread){.first = POINTS, .last = -1})

static int32_t hp_at(const Unit *unit, int point)
{
    return 1 + (int32_t)(((int64_t)(unit->stats[STAT_MAX_HP] - 1) * point + (POINTS - 1) / 2) /
                         (POINTS - 1));
}

static void add(Spread *spread, const Unit *unit, int32_t hp, float chance)
{
    if (hp <= 0) {
        spread->dead += chance;
        return;
    }
    float place = (float)(hp - 1) * (POINTS - 1) / (float)MAX(unit->stats[STAT_MAX_HP] - 1, 1);
    int below = MIN((int)place, POINTS - 2);
    spread->at[below] += chance * ((float)below + 1 - place);
    spread->at[below + 1] += chance * (place - (float)below);
    spread->first = MIN(spread->first, below);
    spread->last = MAX(spread->last, below + 1);
}

static float chance_of(const Battle *battle, const Unit *actor, Action action)
{
    return (float)combat_chance(&battle->numbers, actor, action) / 100;
}

static Spread unchanged(const Unit *unit, int32_t hp)
{
    Spread spread = NO_SPREAD;
    add(&spread, unit, hp, 1);
    return spread;
}

static Spread struck(const Battle *battle, const Unit *actor, Action action, const Unit *target,
                     int32_t hp)
{
    Spread spread = NO_SPREAD;
    float chance = chance_of(battle, actor, action);
    int64_t least = actor->stats[STAT_ATTACK], rolls = combat_top_roll(actor) - least + 1;
    int64_t samples = MIN(rolls, MOST_ROLLS);
    for (int64_t i = 0; i < samples; i++) {
        int32_t roll = (int32_t)(least + (2 * i + 1) * rolls / (2 * samples));
        add(&spread, target, hp - combat_damage(&battle->numbers, action, roll, target),
            chance / (float)samples);
    }
    if (chance < 1)
        add(&spread, target, hp, 1 - chance);
    return spread;
}

static int32_t hp_after_heal(const Battle *battle, Unit unit, int32_t hp, bool success)
{
    unit.hp = hp;
    return success ? hp + combat_share_of_lost(&unit, battle->numbers.heal_success)
                   : hp - combat_heal_cost(&battle->numbers, &unit);
}

static Spread healed(const Battle *battle, const Unit *unit, int32_t hp)
{
    Spread spread = NO_SPREAD;
    float chance = chance_of(battle, unit, ACTION_HEAL);
    add(&spread, unit, hp_after_heal(battle, *unit, hp, true), chance);
    add(&spread, unit, hp_after_heal(battle, *unit, hp, false), 1 - chance);
    return spread;
}

static float worth_of_win(const Battle *battle, int32_t hp)
{
    float lost = 1 - (float)hp / (float)battle->player.stats[STAT_MAX_HP];
    return battle->last ? 1 : 1 - cost_of_all_hp * lost * lost;
}

static void intent_chances(const Battle *battle, int32_t hp, float chances[MONSTER_ACTIONS])
{
    Unit monster = battle->monster;
    monster.hp = hp;
    float total = 0;
    for (int intent = 0; intent < MONSTER_ACTIONS; intent++)
        total += chances[intent] = (float)combat_weight(&battle->kind, &monster, intent);
    for (int intent = 0; intent < MONSTER_ACTIONS; intent++)
        chances[intent] /= total;
}

// The mean of `values`, which stand `stride` apart, under a spread.
static float mean(const Spread *spread, const float *values, size_t stride)
{
    float sum = 0;
    for (int i = spread->first; i <= spread->last; i++)
        sum += spread->at[i] * values[(size_t)i * stride];
    return sum;
}

Action solver_best(const float worth[ACTIONS])
{
    Action best = ACTION_ATTACK;
    for (int action = 1; action < ACTIONS; action++)
        if (worth[action] > worth[best] + 1e-6F)
            best = action;
    return best;
}

typedef struct {
    Spread player_struck[BLOWS][POINTS], monster_struck[BLOWS][POINTS];
    Spread player_healed[POINTS], monster_healed[POINTS];
    float win[POINTS], chances[POINTS][MONSTER_ACTIONS], gamble;
    // After the player's action and before the monster's, by its intent.
    float pending[MONSTER_ACTIONS][POINTS][POINTS];
} Work;

static void update_pending(const Solution *solution, Work *work, int p, int m)
{
    for (int blow = 0; blow < BLOWS; blow++)
        work->pending[blow][p][m] =
            mean(&work->player_struck[blow][p], &solution->value[0][m], POINTS);
    work->pending[ACTION_HEAL][p][m] = mean(&work->monster_healed[m], solution->value[p], 1);
}

static void update_value(Solution *solution, const Work *work, int p, int m)
{
    float seeing = 0, blind[ACTIONS] = {0};
    for (int intent = 0; intent < MONSTER_ACTIONS; intent++) {
        float chance = work->chances[m][intent], worth[ACTIONS];
        if (chance == 0)
            continue;
        for (int blow = 0; blow < BLOWS; blow++) {
            const Spread *hit = &work->monster_struck[blow][m];
            worth[blow] = hit->dead * work->win[p] + mean(hit, work->pending[intent][p], 1);
        }
        worth[ACTION_HEAL] = mean(&work->player_healed[p], &work->pending[intent][0][m], POINTS);
        worth[ACTION_GAMBLE] =
            work->gamble * work->win[p] + (1 - work->gamble) * work->pending[intent][p][m];
        seeing += chance * worth[solver_best(worth)];
        for (int action = 0; action < ACTIONS; action++)
            blind[action] += chance * worth[action];
    }
    solution->value[p][m] = solution->battle.blind ? blind[solver_best(blind)] : seeing;
}

void solver_solve(Solution *solution, const Battle *battle)
{
    *solution = (Solution){.battle = *battle};
    const Unit *player = &battle->player, *monster = &battle->monster;
    Work work = {.gamble = chance_of(battle, player, ACTION_GAMBLE)};
    for (int i = 0; i < POINTS; i++) {
        for (int blow = 0; blow < BLOWS; blow++) {
            work.player_struck[blow][i] = struck(battle, monster, blow, player, hp_at(player, i));
            work.monster_struck[blow][i] = struck(battle, player, blow, monster, hp_at(monster, i));
        }
        work.player_healed[i] = healed(battle, player, hp_at(player, i));
        work.monster_healed[i] = healed(battle, monster, hp_at(monster, i));
        work.win[i] = worth_of_win(battle, hp_at(player, i));
        intent_chances(battle, hp_at(monster, i), work.chances[i]);
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int m = 0; m < POINTS; m++) {
            for (int p = 0; p < POINTS; p++) {
                update_pending(solution, &work, p, m);
                update_value(solution, &work, p, m);
            }
        }
    }
}

// The worth of facing `intent` with exactly `player_hp`, over a spread of the monster's HP.
static float facing(const Solution *solution, Action intent, int32_t player_hp,
                    const Spread *monster_hp)
{
    const Battle *battle = &solution->battle;
    Spread player = intent == ACTION_HEAL
                        ? unchanged(&battle->player, player_hp)
                        : struck(battle, &battle->monster, intent, &battle->player, player_hp);
    float by_monster_hp[POINTS], after[POINTS] = {0};
    for (int m = 0; m < POINTS; m++)
        by_monster_hp[m] = mean(&player, &solution->value[0][m], POINTS);
    for (int m = monster_hp->first; m <= monster_hp->last; m++) {
        Spread mended = intent == ACTION_HEAL
                            ? healed(battle, &battle->monster, hp_at(&battle->monster, m))
                            : NO_SPREAD;
        after[m] = intent == ACTION_HEAL ? mean(&mended, by_monster_hp, 1) : by_monster_hp[m];
    }
    return monster_hp->dead * worth_of_win(battle, player_hp) + mean(monster_hp, after, 1);
}

static float rate_one(const Solution *solution, int32_t player_hp, int32_t monster_hp,
                      Action intent, Action action)
{
    const Battle *battle = &solution->battle;
    const Unit *player = &battle->player;
    Spread monster = action < ACTION_HEAL
                         ? struck(battle, player, action, &battle->monster, monster_hp)
                         : unchanged(&battle->monster, monster_hp);
    float chance = chance_of(battle, player, action);
    if (action == ACTION_HEAL)
        return chance * facing(solution, intent, hp_after_heal(battle, *player, player_hp, true),
                               &monster) +
               (1 - chance) * facing(solution, intent,
                                     hp_after_heal(battle, *player, player_hp, false), &monster);
    float going_on = facing(solution, intent, player_hp, &monster);
    return action == ACTION_GAMBLE
               ? chance * worth_of_win(battle, player_hp) + (1 - chance) * going_on
               : going_on;
}

void solver_rate(const Solution *solution, int32_t player_hp, int32_t monster_hp, Action intent,
                 float worth[ACTIONS])
{
    float chances[MONSTER_ACTIONS] = {0};
    if (solution->battle.blind)
        intent_chances(&solution->battle, monster_hp, chances);
    else
        chances[intent] = 1;
    for (int action = 0; action < ACTIONS; action++) {
        worth[action] = 0;
        for (int possible = 0; possible < MONSTER_ACTIONS; possible++)
            if (chances[possible] > 0)
                worth[action] +=
                    chances[possible] * rate_one(solution, player_hp, monster_hp, possible, action);
    }
}

float solver_rate_start(const Solution *solution, int32_t player_hp)
{
    Spread player = unchanged(&solution->battle.player, player_hp);
    return mean(&player, &solution->value[0][POINTS - 1], POINTS);
}
