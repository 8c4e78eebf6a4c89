#include "server/games/rogue/rogue.h"

#include <stdio.h>
#include <strings.h>

enum { CAMP_USE, CAMP_SELL };

static Span legal_moves(const Rogue *game)
{
    static const char *const with_potion[] = {"use", "sell"}, *const without[] = {"next"};
    if (game->phase == PHASE_BATTLE)
        return (Span){rogue_action_names, ACTIONS};
    return game->potion ? (Span){with_potion, 2} : (Span){without, 1};
}

static const MonsterKind *kind_of(const Rogue *game)
{
    return &game->dungeon[(game->wave - 1) % ROGUE_WAVES];
}

static bool is_boss(const Rogue *game)
{
    return game->wave % ROGUE_WAVES == 0;
}

static void tally(const void *state, const Event *event, void *target)
{
    (void)state;
    RogueCounters *counters = target;
    const void *object = event->object;
    if (event->message == &rogue_acted) {
        const Acted *acted = object;
        if (acted->action == ACTION_GAMBLE)
            counters->gambles_won += acted->success;
        else if (acted->action != ACTION_HEAL)
            *(acted->actor == ACTOR_PLAYER ? &counters->damage_dealt : &counters->damage_taken) +=
                acted->amount;
    } else if (event->message == &rogue_appeared) {
        counters->best_wave = MAX(counters->best_wave, ((const WaveEvent *)object)->wave);
    } else if (event->message == &rogue_fought) {
        const WaveEvent *fought = object;
        counters->battles++;
        counters->wins += fought->won;
        counters->losses += !fought->won;
        counters->bosses_killed += fought->won && fought->boss;
    } else if (event->message == &rogue_gained) {
        const CampEvent *gained = object;
        counters->gained[gained->stat] += gained->amount;
    } else if (event->message == &event_started) {
        counters->runs++;
    } else if (event->message == &event_over) {
        counters->runs_cleared += ((const Over *)object)->outcome == STATUS_WON;
    }
}

// Adds an event, and counts it toward the run's settlement.
static void record(Play *play, const Message *message, const void *object)
{
    Rogue *game = play->state;
    void *copy = memcpy(events_add(play->events, message), object, message->size);
    tally(game, CONTAINER_OF(copy, Event, object), &game->run);
}

Random rogue_round_stream(const Play *play, uint32_t purpose)
{
    const Rogue *game = play->state;
    return random_stream(play->key, purpose, (uint32_t)game->wave << 16 | (uint32_t)game->round);
}

void rogue_choose_intent(Play *play)
{
    Rogue *game = play->state;
    int32_t total = 0;
    for (int action = 0; action < MONSTER_ACTIONS; action++)
        total += combat_weight(kind_of(game), &game->monster, action);
    Random random = rogue_round_stream(play, DRAW_INTENT);
    int32_t drawn = (int32_t)random_below(&random, (uint32_t)MAX(total, 1));
    for (game->intent = ACTION_ATTACK; game->intent < ACTION_HEAL; game->intent++)
        if ((drawn -= combat_weight(kind_of(game), &game->monster, game->intent)) < 0)
            break;
}

static WaveEvent wave_event(const Rogue *game)
{
    const int16_t *weights = kind_of(game)->weights;
    int16_t blows = (int16_t)(weights[ACTION_ATTACK] + weights[ACTION_SPECIAL]);
    WaveEvent event = {.wave = game->wave, .boss = is_boss(game)};
    event.temper = weights[ACTION_HEAL] * 2 >= blows                   ? TEMPER_HEALER
                   : weights[ACTION_SPECIAL] >= weights[ACTION_ATTACK] ? TEMPER_GAMBLER
                                                                       : TEMPER_BRUTE;
    SET_STRING(event.monster, kind_of(game)->name);
    return event;
}

Unit rogue_monster_of_wave(const Rogue *game, int32_t wave)
{
    int64_t scale = 100 + (int64_t)game->numbers.endless_growth * ((wave - 1) / ROGUE_WAVES);
    Unit monster = {0};
    for (int stat = 0; stat < STATS; stat++) {
        int64_t value = game->dungeon[(wave - 1) % ROGUE_WAVES].stats[stat];
        bool grows = stat == STAT_MAX_HP || stat == STAT_ATTACK;
        combat_raise(&game->numbers, &monster, stat, grows ? value * scale / 100 : value);
    }
    return monster;
}

void rogue_begin_wave(Play *play)
{
    Rogue *game = play->state;
    game->wave++;
    game->round = 0;
    game->phase = PHASE_BATTLE;
    game->monster = rogue_monster_of_wave(game, game->wave);
    WaveEvent event = wave_event(game);
    record(play, &rogue_appeared, &event);
    rogue_choose_intent(play);
}

void rogue_deal(Play *play, const void *options, const DataTable *data)
{
    Rogue *game = play->state;
    game->endless = ((const RogueOptions *)options)->endless;
    game->numbers = *(const RogueNumbers *)data[ROGUE_FILE_NUMBERS].rows;
    Random random = random_stream(play->key, DRAW_DUNGEON, 0);
    while (game->dungeon_count < ROGUE_WAVES) {
        Span kinds = rogue_data_wave(data, game->dungeon_count + 1);
        game->dungeon[game->dungeon_count++] =
            ((const MonsterKind *)kinds.items)[random_below(&random, (uint32_t)kinds.count)];
    }
    for (int stat = 0; stat < STATS; stat++)
        combat_raise(&game->numbers, &game->player, stat, game->numbers.player[stat]);
}

static void start(Play *play, const void *options, const DataTable *data)
{
    rogue_deal(play, options, data);
    rogue_begin_wave(play);
}

static void settle(Play *play, bool cleared)
{
    EMIT(play, rogue_settled, Settled, .cleared = cleared, .run = ((Rogue *)play->state)->run);
}

void rogue_end_battle(Play *play, bool won)
{
    WaveEvent event = wave_event(play->state);
    event.won = won;
    record(play, &rogue_fought, &event);
}

// Defense at its cap could not rise, so the reward goes to another stat.
static Stat stat_that_can_rise(const Rogue *game, Stat stat)
{
    bool capped = game->player.stats[STAT_DEFENSE] >= game->numbers.defense_cap;
    return stat == STAT_DEFENSE && capped ? STAT_MAX_HP : stat;
}

static void gain(Play *play, Stat stat, int64_t amount)
{
    Rogue *game = play->state;
    int32_t rise = combat_raise(&game->numbers, &game->player, stat, amount);
    record(play, &rogue_gained, &(CampEvent){.stat = stat, .amount = rise});
}

void rogue_make_camp(Play *play)
{
    Rogue *game = play->state;
    const RogueNumbers *numbers = &game->numbers;
    game->phase = PHASE_CAMP;
    int32_t rested =
        combat_heal(&game->player, game->player.stats[STAT_MAX_HP] * numbers->rest / 100);
    record(play, &rogue_rested, &(CampEvent){.amount = rested});

    Random random = random_stream(play->key, DRAW_REWARD, (uint32_t)game->wave);
    if ((int32_t)random_below(&random, 100) < numbers->potion_chance) {
        game->potion = numbers->potions[random_below(&random, ROGUE_POTIONS)];
        record(play, &rogue_dropped, &(CampEvent){.potion = game->potion});
    }
    game->bonus = stat_that_can_rise(game, random_below(&random, STATS));
    gain(play, game->bonus, numbers->bonus[game->bonus]);
}

void rogue_act(Play *play, Actor actor, Action action, Random *dice)
{
    Rogue *game = play->state;
    Unit *units[] = {[ACTOR_PLAYER] = &game->player, [ACTOR_MONSTER] = &game->monster};
    Effect effect = combat_act(&game->numbers, units[actor], action, units[!actor], dice);
    Acted event = {.actor = (int16_t)actor,
                   .action = (int16_t)action,
                   .success = effect.success,
                   .amount = effect.amount,
                   .blow = effect.blow > effect.amount ? effect.blow : 0};
    SET_STRING(event.monster, kind_of(game)->name);
    record(play, &rogue_acted, &event);
    if (action == ACTION_GAMBLE && effect.success)
        game->monster.hp = 0;
}

static void fight(Play *play, Action action)
{
    Rogue *game = play->state;
    Random dice = rogue_round_stream(play, DRAW_DICE);
    rogue_act(play, ACTOR_PLAYER, action, &dice);
    if (game->monster.hp > 0)
        rogue_act(play, ACTOR_MONSTER, game->intent, &dice);
    game->round++;
    if (game->monster.hp > 0 && game->player.hp > 0) {
        rogue_choose_intent(play);
        return;
    }
    bool won = game->player.hp > 0;
    rogue_end_battle(play, won);
    if (won && (game->endless || game->wave < ROGUE_WAVES)) {
        rogue_make_camp(play);
        return;
    }
    settle(play, won);
    play_finish(play, won ? STATUS_WON : STATUS_LOST, won ? "cleared" : "defeated");
}

Sale rogue_sale(const Rogue *game, bool grows_bonus, Stat drawn)
{
    Stat stat = stat_that_can_rise(game, grows_bonus ? game->bonus : drawn);
    int64_t base = grows_bonus ? game->numbers.bonus[stat] : game->player.stats[stat];
    return (Sale){stat, MAX((base * game->potion + 99) / 100, 1)};
}

static void sell_potion(Play *play)
{
    Rogue *game = play->state;
    record(play, &rogue_sold, &(CampEvent){.potion = game->potion});
    Random random = random_stream(play->key, DRAW_SALE, (uint32_t)game->wave);
    bool grows_bonus = random_below(&random, 2);
    Sale sale = rogue_sale(game, grows_bonus, random_below(&random, STATS));
    gain(play, sale.stat, sale.amount);
}

static void use_potion(Play *play)
{
    Rogue *game = play->state;
    int32_t healed = combat_heal(&game->player, combat_share_of_lost(&game->player, game->potion));
    record(play, &rogue_used, &(CampEvent){.potion = game->potion, .amount = healed});
}

int rogue_choice(const Rogue *game, const char *move, Refusal *refusal)
{
    Span legal = legal_moves(game);
    const char *const *names = legal.items;
    for (size_t i = 0; i < legal.count; i++)
        if (strcasecmp(names[i], move) == 0)
            return (int)i;
    refusal_set(refusal, &refusal_illegal_move, "");
    for (size_t i = 0; i < legal.count; i++) {
        size_t length = strlen(refusal->subject);
        snprintf(refusal->subject + length, sizeof refusal->subject - length, "%s%s", i ? ", " : "",
                 names[i]);
    }
    return -1;
}

void rogue_spend_potion(Play *play, int choice)
{
    (choice == CAMP_USE ? use_potion : sell_potion)(play);
    ((Rogue *)play->state)->potion = 0;
}

static bool move(Play *play, const char *text)
{
    Rogue *game = play->state;
    int choice = rogue_choice(game, text, play->refusal);
    if (choice < 0)
        return false;
    if (game->phase == PHASE_BATTLE)
        fight(play, (Action)choice);
    else if (game->potion)
        rogue_spend_potion(play, choice);
    else
        rogue_begin_wave(play);
    return true;
}

static void abandon(Play *play)
{
    if (((Rogue *)play->state)->phase == PHASE_BATTLE)
        rogue_end_battle(play, false);
    settle(play, false);
}

static void show(const void *state, void *target)
{
    const Rogue *game = state;
    RogueView *shown = target;
    bool playing = shown->head.status == STATUS_PLAYING;
    shown->phase = game->phase;
    shown->wave = game->wave;
    shown->endless = game->endless;
    shown->player = game->player;
    shown->potion = game->potion;
    shown->potion_heal = combat_share_of_lost(&game->player, game->potion);
    shown->legal = playing ? legal_moves(game) : (Span){0};
    if (game->phase != PHASE_BATTLE)
        return;
    shown->monster_storage = (MonsterView){
        .unit = game->monster,
        .name = kind_of(game)->name,
        .boss = is_boss(game),
        .intent = game->intent,
        .target = NO_SEAT,
        .odds = combat_odds(&game->numbers, &game->monster, game->intent, &game->player),
    };
    shown->monster = &shown->monster_storage;
    for (int action = 0; playing && action < ACTIONS; action++)
        shown->odds[shown->odds_count++] =
            combat_odds(&game->numbers, &game->player, action, &game->monster);
}

static int32_t measure(const void *state)
{
    return ((const Rogue *)state)->wave;
}

static int32_t points(const void *state, Status status)
{
    return status == STATUS_WON ? GAME_MOST_POINTS
                                : 8 * (int32_t)MIN(((const Rogue *)state)->run.wins, ROGUE_WAVES);
}

static const char *expand(const void *state, char *typed)
{
    Span legal = legal_moves(state);
    size_t choice = (size_t)(typed[0] - '1');
    return choice < legal.count && !typed[1] ? ((const char *const *)legal.items)[choice] : typed;
}

const Game rogue_game = {
    .name = "rogue",
    .rules_version = 1,
    .options = &rogue_options,
    .state = &rogue_state,
    .view = &rogue_view,
    .counters = &rogue_counters,
    .stats = &rogue_counters,
    .score = &rogue_score,
    .more_is_better = true,
    .events = MESSAGES(&rogue_appeared, &rogue_acted, &rogue_fought, &rogue_rested, &rogue_dropped,
                       &rogue_used, &rogue_sold, &rogue_gained, &rogue_settled),
    .refusals = MESSAGES(&refusal_illegal_move),
    .files = {{.name = "rogue/numbers.csv", .row = &rogue_numbers_row, .settings = true},
              {.name = "rogue/monsters.csv",
               .row = &rogue_monster_row,
               .check = rogue_data_check_monster}},
    .prepare = rogue_data_prepare,
    .start = start,
    .move = move,
    .abandon = abandon,
    .show = show,
    .defeat = &rogue_fought,
    .tally = tally,
    .measure = measure,
    .points = points,
    .expand = expand,
    .advise = rogue_advise,
    .coach = rogue_coach,
    .note = &rogue_note,
    .arena = {"percent_cleared"},
    .shared = &rogue_party,
};
