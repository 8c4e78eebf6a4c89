#include "tests/balance/simulation.h"

#include <uthash.h>

#include "server/games/rogue/rogue.h"
#include "server/games/rogue/rogue_solver.h"
#include "server/match/match_view.h"

const char *const policy_names[] = {"random moves",
                                    "only attack",
                                    "only special",
                                    "only gamble",
                                    "heal below 40% HP, else attack",
                                    "best play, blind to the intent",
                                    "best play"};

typedef struct {
    Solution solution;
    UT_hash_handle hh;
} Solved;

static Action best_action(Solved **cache, const Rogue *game, bool blind)
{
    Battle battle;
    memset(&battle, 0, sizeof battle); // its padding is part of the key
    battle.numbers = game->numbers;
    battle.kind = game->dungeon[game->wave - 1];
    memcpy(battle.player.stats, game->player.stats, sizeof game->player.stats);
    memcpy(battle.monster.stats, game->monster.stats, sizeof game->monster.stats);
    battle.last = game->wave == ROGUE_WAVES;
    battle.blind = blind;
    Solved *solved;
    HASH_FIND(hh, *cache, &battle, sizeof battle, solved);
    if (!solved) {
        solved = memory_zeroed(sizeof *solved);
        solver_solve(&solved->solution, &battle);
        memcpy(&solved->solution.battle, &battle, sizeof battle);
        HASH_ADD(hh, *cache, solution.battle, sizeof battle, solved);
    }
    float worth[ACTIONS];
    solver_rate(&solved->solution, game->player.hp, game->monster.hp, game->intent, worth);
    return solver_best(worth);
}

static Action choose(Policy policy, const Rogue *game, Random *key, Solved **cache)
{
    switch (policy) {
    case POLICY_RANDOM:
        return random_below(key, ACTIONS);
    case POLICY_ATTACK:
        return ACTION_ATTACK;
    case POLICY_SPECIAL:
        return ACTION_SPECIAL;
    case POLICY_GAMBLE:
        return ACTION_GAMBLE;
    case POLICY_HEAL_WHEN_LOW:
        return game->player.hp * 100 < game->player.stats[STAT_MAX_HP] * 40 ? ACTION_HEAL
                                                                            : ACTION_ATTACK;
    default:
        return best_action(cache, game, policy == POLICY_BEST_BLIND);
    }
}

double simulation_clear_rate(const Content *content, Policy policy, int runs)
{
    Key seed = random_key_from_seed("whim");
    Random random = random_stream(&seed, 0, 0);
    Solved *cache = NULL;
    int rogue = game_find("rogue"), cleared = 0;
    for (int run = 0; run < runs; run++) {
        MatchPlan plan = {
            .game = rogue, .data = &content->games[rogue], .options = &(RogueOptions){0}};
        memcpy(plan.key.bytes, &run, sizeof run);
        Match *match = match_create(&plan);
        const Rogue *game = (const void *)match->state;
        while (match->status == STATUS_PLAYING) {
            const char *move = game->phase == PHASE_BATTLE
                                   ? rogue_action_names[choose(policy, game, &random, &cache)]
                               : game->potion ? "sell"
                                              : "next";
            match_move(match, 0, move, &(Refusal){0});
        }
        cleared += match->status == STATUS_WON;
        match_destroy(match);
    }
    Solved *solved = cache;
    HASH_CLEAR(hh, cache);
    for (Solved *next; solved; solved = next) {
        next = solved->hh.next;
        free(solved);
    }
    return 100.0 * cleared / runs;
}

double simulation_party_rate(const Content *content, int heroes, Strength strength, int runs)
{
    int rogue = game_find("rogue"), cleared = 0;
    for (int run = 0; run < runs; run++) {
        MatchPlan plan = {
            .game = rogue, .data = &content->games[rogue], .options = &(RogueOptions){0}};
        plan.mode = heroes > 1 ? MODE_PARTY : MODE_SOLO;
        plan.players = (Span){NAMES("a", "b", "c", "d"), heroes > 1 ? (size_t)heroes : 0};
        memcpy(plan.key.bytes, &run, sizeof run);
        Match *match = match_create(&plan);
        for (int seat = 0; match->status == STATUS_PLAYING; seat = (seat + 1) % heroes) {
            if (!match_awaits(match, seat))
                continue;
            GameScratch scratch;
            char move[ADVICE_SIZE] = "";
            Value view = match_view(match, seat, &scratch);
            rogue_advise(
                &(Advice){.view = view.object, .data = plan.data->tables, .strength = strength},
                move);
            match_move(match, seat, move, &(Refusal){0});
        }
        cleared += match->status == STATUS_WON;
        match_destroy(match);
    }
    return 100.0 * cleared / runs;
}
