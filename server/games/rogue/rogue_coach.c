// The roguelike's house bots and coach. The bots know only a seat's view and the data tables.
#include <math.h>

#include "server/games/rogue/rogue.h"
#include "server/games/rogue/rogue_solver.h"

typedef struct {
    const char *action;
    int32_t chance, worth;
} Choice;

typedef struct {
    const char *best;
    int32_t choice_count, luck, luck_so_far;
    Choice choices[ACTIONS];
} Note;

static const Message choice_part = {PART(Choice, FIELD(Choice, action, AS_STRING),
                                         FIELD(Choice, chance, AS_INT),
                                         FIELD(Choice, worth, AS_INT))};

const Message rogue_note = {
    MESSAGE(NULL, "rogue.note", Note, FIELD(Note, best, AS_STRING),
            FIELD(Note, choices, AS_ARRAY(choice_part, Note, choice_count), .optional = true),
            FIELD(Note, luck, AS_INT, .optional = true),
            FIELD(Note, luck_so_far, AS_INT, .optional = true))};

// A rule of thumb for parties, whose battles the solver does not model.
static Action careful_action(const RogueView *view)
{
    const MonsterView *monster = view->monster;
    const Odds *attack = &view->odds[ACTION_ATTACK], *special = &view->odds[ACTION_SPECIAL];
    int32_t hp = view->player.hp, average = (attack->least + attack->most) / 2;
    bool aimed_here = monster->target == NO_SEAT || monster->target == view->head.seat;
    int32_t threat = aimed_here && monster->intent != ACTION_HEAL ? monster->odds.most : 0;
    if (monster->unit.hp <= average)
        return ACTION_ATTACK;
    if (threat >= hp + view->odds[ACTION_HEAL].least ||
        (threat >= hp && monster->unit.hp <= special->least))
        return ACTION_SPECIAL;
    if (threat >= hp || hp * 100 < view->player.stats[STAT_MAX_HP] * (threat ? 35 : 60))
        return ACTION_HEAL;
    return monster->unit.hp > average * 3 / 2 ? ACTION_SPECIAL : ACTION_ATTACK;
}

static const Solution *solve(const RogueNumbers *numbers, const MonsterKind *kind,
                             const Unit *player, const Unit *monster, bool last)
{
    static _Thread_local Solution solution; // a battle's turns come one after another
    Battle battle;
    memset(&battle, 0, sizeof battle); // its padding is compared too
    battle.numbers = *numbers;
    battle.kind = *kind;
    memcpy(battle.player.stats, player->stats, sizeof battle.player.stats);
    memcpy(battle.monster.stats, monster->stats, sizeof battle.monster.stats);
    battle.last = last;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only solves again
    if (memcmp(&solution.battle, &battle, sizeof battle) != 0)
        solver_solve(&solution, &battle);
    return &solution;
}

static Action solved_action(const RogueView *view, const DataTable *data)
{
    const MonsterView *monster = view->monster;
    Span kinds = rogue_data_wave(data, (view->wave - 1) % ROGUE_WAVES + 1);
    const MonsterKind *found = kinds.items;
    for (const MonsterKind *kind = kinds.items; kinds.count--; kind++)
        if (strcmp(kind->name, monster->name) == 0)
            found = kind;
    float worth[ACTIONS];
    solver_rate(solve(data[ROGUE_FILE_NUMBERS].rows, found, &view->player, &monster->unit,
                      !view->endless && view->wave == ROGUE_WAVES),
                view->player.hp, monster->unit.hp, monster->intent, worth);
    return solver_best(worth);
}

static const char *choose(const Advice *advice)
{
    const RogueView *view = advice->view;
    if (!view->monster)
        return ((const char *const *)view->legal.items)[view->legal.count - 1];
    bool low = view->player.hp * 100 < view->player.stats[STAT_MAX_HP] * 40;
    if (advice->strength != STRENGTH_HARD)
        return rogue_action_names[advice->strength == STRENGTH_NORMAL && low ? ACTION_HEAL
                                                                             : ACTION_ATTACK];
    return rogue_action_names[view->party_count ? careful_action(view)
                                                : solved_action(view, advice->data)];
}

void rogue_advise(const Advice *advice, char *move)
{
    memory_set_string(move, ADVICE_SIZE, choose(advice));
}

static const Solution *solve_wave(const Rogue *game, const Unit *player, int32_t wave)
{
    Unit monster = rogue_monster_of_wave(game, wave);
    return solve(&game->numbers, &game->dungeon[(wave - 1) % ROGUE_WAVES], player, &monster,
                 !game->endless && wave == ROGUE_WAVES);
}

static int32_t percent(float worth)
{
    return (int32_t)lroundf(100 * worth);
}

static void rate_actions(const Rogue *game, const RogueView *view, Note *note)
{
    float worth[ACTIONS];
    solver_rate(solve_wave(game, &game->player, game->wave), game->player.hp, game->monster.hp,
                game->intent, worth);
    note->best = rogue_action_names[solver_best(worth)];
    for (int action = 0; action < view->odds_count; action++)
        note->choices[note->choice_count++] =
            (Choice){rogue_action_names[action], view->odds[action].chance, percent(worth[action])};
}

static float next_battle(const Rogue *game, Unit player)
{
    return solver_rate_start(solve_wave(game, &player, game->wave + 1), player.hp);
}

static float after_sale(const Rogue *game, bool grows_bonus, Stat drawn)
{
    Unit player = game->player;
    Sale sale = rogue_sale(game, grows_bonus, drawn);
    combat_raise(&game->numbers, &player, sale.stat, sale.amount);
    return next_battle(game, player);
}

// By the outlook in the next battle. When that is the same, a stat is better, since it lasts.
static void rate_potion(const Rogue *game, const RogueView *view, Note *note)
{
    Unit healed = game->player;
    combat_heal(&healed, view->potion_heal);
    float sold = after_sale(game, true, 0) / 2;
    for (int stat = 0; stat < STATS; stat++)
        sold += after_sale(game, false, stat) / 2 / STATS;
    const char *const *legal = view->legal.items;
    Choice use = {legal[0], 100, percent(next_battle(game, healed))},
           sell = {legal[1], 100, percent(sold)};
    note->choices[note->choice_count++] = use;
    note->choices[note->choice_count++] = sell;
    note->best = use.worth > sell.worth ? use.action : sell.action;
}

// The HP by which a blow, or a heal that could fail, came out above its mean.
static float surprise(const Acted *acted, const Odds *odds, int32_t most)
{
    if (acted->action == ACTION_GAMBLE)
        return (float)most * ((float)acted->success - (float)odds->chance / 100);
    float mean = (float)(MIN(odds->least, most) + MIN(odds->most, most)) / 2;
    float amount = acted->action == ACTION_HEAL ? mean : (float)acted->amount;
    return (acted->success ? amount : 0) - mean * (float)odds->chance / 100;
}

void rogue_coach(const Lesson *lesson, void *target)
{
    const RogueView *view = lesson->advice.view;
    Note *note = target;
    float luck = 0;
    note->choice_count = 0;
    if (view->monster)
        rate_actions(lesson->state, view, note);
    else if (view->potion)
        rate_potion(lesson->state, view, note);
    else
        note->best = choose(&lesson->advice);
    EVENT_EACH (lesson->outcome, event) {
        const Acted *acted = (const Acted *)event->object;
        if (event->message != &rogue_acted || !view->monster)
            continue;
        bool heals = acted->action == ACTION_HEAL;
        if (acted->actor == ACTOR_PLAYER)
            luck += surprise(acted, &view->odds[acted->action],
                             heals ? INT32_MAX : view->monster->unit.hp);
        else
            luck -= surprise(acted, &view->monster->odds, heals ? INT32_MAX : view->player.hp);
    }
    note->luck = (int32_t)lroundf(luck);
    note->luck_so_far += note->luck;
}
