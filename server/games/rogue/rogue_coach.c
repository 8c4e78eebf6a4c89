// The roguelike's house bots and coach, which know only a seat's view and the data tables.
#include <math.h>

#include "server/games/rogue/rogue.h"
#include "server/games/rogue/rogue_solver.h"

typedef struct {
    Odds odds;
    int32_t worth;
} Choice;

typedef struct {
    const char *best;
    int32_t choice_count, luck, luck_so_far;
    Choice choices[ACTIONS];
} Note;

static const Message choice_part = {
    PART(Choice, FIELD_NAMED("action", Choice, odds.action, AS_ENUM(rogue_action_names)),
         FIELD_NAMED("chance", Choice, odds.chance, AS_INT), FIELD(Choice, worth, AS_INT))};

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

static void rate_actions(const Advice *advice, float worth[ACTIONS])
{
    static _Thread_local Solution solution; // a battle's turns come one after another
    const RogueView *view = advice->view;
    Battle battle;
    memset(&battle, 0, sizeof battle); // its padding is compared too
    battle.numbers = *(const RogueNumbers *)advice->data[ROGUE_FILE_NUMBERS].rows;
    Span kinds = rogue_data_wave(advice->data, (view->wave - 1) % ROGUE_WAVES + 1);
    for (const MonsterKind *kind = kinds.items; kinds.count--; kind++)
        if (!*battle.kind.name || strcmp(kind->name, view->monster->name) == 0)
            battle.kind = *kind;
    memcpy(battle.player.stats, view->player.stats, sizeof battle.player.stats);
    memcpy(battle.monster.stats, view->monster->unit.stats, sizeof battle.monster.stats);
    battle.last = !view->endless && view->wave == ROGUE_WAVES;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only solves again
    if (memcmp(&solution.battle, &battle, sizeof battle) != 0)
        solver_solve(&solution, &battle);
    solver_rate(&solution, view->player.hp, view->monster->unit.hp, view->monster->intent, worth);
}

static const char *choose(const Advice *advice, float worth[ACTIONS])
{
    const RogueView *view = advice->view;
    if (!view->monster)
        return ((const char *const *)view->legal.items)[view->legal.count - 1];
    bool low = view->player.hp * 100 < view->player.stats[STAT_MAX_HP] * 40;
    if (advice->strength != STRENGTH_HARD)
        return rogue_action_names[advice->strength == STRENGTH_NORMAL && low ? ACTION_HEAL
                                                                             : ACTION_ATTACK];
    if (view->party_count)
        return rogue_action_names[careful_action(view)];
    rate_actions(advice, worth);
    return rogue_action_names[solver_best(worth)];
}

void rogue_advise(const Advice *advice, char *move)
{
    memory_set_string(move, ADVICE_SIZE, choose(advice, (float[ACTIONS]){0}));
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
    float worth[ACTIONS] = {0}, luck = 0;
    note->best = choose(&lesson->advice, worth);
    for (note->choice_count = 0; note->choice_count < view->odds_count; note->choice_count++)
        note->choices[note->choice_count] = (Choice){
            view->odds[note->choice_count], (int32_t)lroundf(100 * worth[note->choice_count])};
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
