#include "server/games/rogue/rogue.h"

#include "tests/balance/simulation.h"
#include "tests/support/fixture.h"

static Rogue *state_of(Match *match)
{
    return (Rogue *)match->state;
}

static const cJSON *play(Match *match, const char *move)
{
    size_t offset = match->events.length;
    REQUIRE(!*fixture_move(match, move));
    return fixture_events(match, offset);
}

static const cJSON *win_battle(Match *match)
{
    state_of(match)->monster.hp = 1;
    return play(match, "attack");
}

static void leave_camp(Match *match)
{
    if (state_of(match)->potion)
        play(match, "use");
    play(match, "next");
}

TEST(damage_rounds_half_up_once_and_is_at_least_1)
{
    const RogueNumbers *numbers = &state_of(fixture_match("rogue", "", 1))->numbers;
    Unit target = {.stats[STAT_DEFENSE] = 5};
    ck_assert_int_eq(combat_damage(numbers, ACTION_ATTACK, 10, &target), 10);  // 9.5
    ck_assert_int_eq(combat_damage(numbers, ACTION_ATTACK, 12, &target), 11);  // 11.4
    ck_assert_int_eq(combat_damage(numbers, ACTION_SPECIAL, 12, &target), 25); // 25.08
    target.stats[STAT_DEFENSE] = 90;
    ck_assert_int_eq(combat_damage(numbers, ACTION_ATTACK, 100, &target), 25);
    ck_assert_int_eq(combat_damage(numbers, ACTION_ATTACK, 1, &target), 1);
    ck_assert_int_eq(
        combat_top_roll(&(Unit){.stats = {[STAT_ATTACK] = 15, [STAT_MAX_ATTACK] = 50}}), 22);
}

TEST(luck_adds_to_every_chance_and_heals_round_down)
{
    Rogue *game = state_of(fixture_match("rogue", "", 1));
    Key key = {{1}};
    Random dice = random_stream(&key, 0, 0);
    const int expected[ACTIONS] = {10000, 5900, 6900, 1100};
    for (int action = 0; action < ACTIONS; action++) {
        int successes = 0;
        for (int i = 0; i < 10000; i++) {
            Unit actor = game->player, target = {.hp = 7};
            actor.hp = 59;
            actor.stats[STAT_LUCK] = 9;
            Effect effect = combat_act(&game->numbers, &actor, action, &target, &dice);
            successes += effect.success;
            REQUIRE(actor.hp == (action != ACTION_HEAL ? 59 : effect.success ? 79 : 54));
            REQUIRE(action > ACTION_SPECIAL || effect.amount == (effect.success ? 7 : 0));
        }
        ck_assert_double_eq_tol(successes, expected[action], 170);
    }
}

TEST(a_living_monster_does_what_it_showed_and_heals_only_when_hurt)
{
    for (int seed = 0; seed < 40; seed++) {
        Match *match = fixture_match("rogue", "", seed);
        while (match->status == STATUS_PLAYING) {
            if (state_of(match)->phase == PHASE_CAMP)
                leave_camp(match);
            const cJSON *monster = json_at(fixture_view(match), "monster"),
                        *second = json_at(play(match, "attack"), "1");
            const char *intent = json_text(monster, "intent");
            REQUIRE(strcmp(intent, "heal") != 0 ||
                    json_int(monster, "hp") * 2 <= json_int(monster, "max_hp"));
            REQUIRE(strcmp(json_text(second, "ev"), "fought") == 0 ||
                    strcmp(json_text(second, "action"), intent) == 0);
        }
    }
}

TEST(a_win_rests_then_raises_one_stat_and_one_in_ten_drops_a_potion)
{
    int potions = 0;
    for (int seed = 0; seed < 1000; seed++) {
        Match *match = fixture_match("rogue", "", seed);
        state_of(match)->player.hp = 10;
        const cJSON *events = win_battle(match), *view = fixture_view(match);
        const char *stat = json_text(events, "-1.stat");
        REQUIRE(json_int(events, "2.amount") == 20);
        REQUIRE(strstr("max_hp20 defense4 attack3 max_attack20 luck3 ",
                       FORMAT("%s%ld ", stat, json_int(events, "-1.amount"))));
        REQUIRE(json_int(view, "player.hp") == (strcmp(stat, "max_hp") == 0 ? 50 : 30));
        REQUIRE(strcmp(json_print(json_at(view, "legal")),
                       json_at(view, "potion") ? "[\"use\",\"sell\"]" : "[\"next\"]") == 0);
        potions += json_at(view, "potion") != NULL;
    }
    ck_assert_double_eq_tol(potions, 100, 30);
}

TEST(a_potion_heals_or_sells_for_at_least_1_rounded_up)
{
    const char *sales = "";
    for (int seed = 0; seed < 200; seed++) {
        Match *match = fixture_match("rogue", "", seed);
        Rogue *game = state_of(match);
        Unit fresh = game->player;
        win_battle(match);
        game->player = fresh;
        game->player.hp = 45;
        game->potion = 30;
        game->bonus = STAT_DEFENSE;
        const cJSON *last = json_at(play(match, seed ? "sell" : "use"), "-1");
        if (seed == 0)
            ck_assert_int_eq(game->player.hp, 61);
        const char *sale =
            seed ? FORMAT(" %s%ld", json_text(last, "stat"), json_int(last, "amount")) : "";
        sales = strstr(sales, sale) ? sales : FORMAT("%s%s", sales, sale);
        REQUIRE(!seed || strstr(" defense2 max_hp30 attack4 max_attack15 luck1", sale));
    }
    ck_assert_int_eq(test_count(sales, " "), 5);
}

TEST(defense_stops_at_75_and_every_reward_still_rises)
{
    for (int seed = 0; seed < 50; seed++) {
        Match *match = fixture_match("rogue", "", seed);
        state_of(match)->player.stats[STAT_DEFENSE] = 73 + seed % 3;
        REQUIRE(json_int(win_battle(match), "-1.amount") > 0);
        REQUIRE(state_of(match)->player.stats[STAT_DEFENSE] <= 75);
    }
}

TEST_EACH(wave_10_is_a_boss_that_ends_the_run_unless_it_is_endless, 2)
{
    Match *match = fixture_match("rogue", round ? "endless" : "", 3);
    long first_hp = json_int(fixture_view(match), "monster.max_hp");
    for (int wave = 1; wave < 10; wave++) {
        ASSERT_JSON(fixture_view(match), "monster.boss", "false");
        win_battle(match);
        leave_camp(match);
    }
    ASSERT_JSON(fixture_view(match), "monster.boss", "true");
    const cJSON *events = win_battle(match);
    if (round) {
        leave_camp(match);
        ASSERT_JSON(fixture_view(match), "wave", "11");
        ck_assert_int_gt(json_int(fixture_view(match), "monster.max_hp"), first_hp);
        return;
    }
    ASSERT_LACKS(json_print(events), "\"ev\":\"gained\"");
    ASSERT_JSON(events, "-2.wins", "10");
    ASSERT_JSON(events, "-2.bosses_killed", "1");
    ASSERT_JSON(events, "-1.outcome", "'won'");
}

TEST_EACH(resigning_loses_a_battle_only_in_battle, 2)
{
    Match *match = fixture_match("rogue", "", 1);
    if (round)
        win_battle(match);
    match_resign(match, 0, "resigned");
    ASSERT_JSON(fixture_events(match, 0), "-2.losses", "%d", !round);
    ASSERT_JSON(fixture_events(match, 0), "-1.outcome", "'lost'");
}

static const char *dungeon_and_loot(int seed, int gambles)
{
    Match *match = fixture_match("rogue", "", seed);
    const char *seen = "";
    for (int wave = 1; wave < 10; wave++) {
        for (int i = 0; i < gambles && state_of(match)->phase == PHASE_BATTLE; i++) {
            state_of(match)->player.hp = state_of(match)->player.stats[STAT_MAX_HP];
            play(match, "gamble");
        }
        if (state_of(match)->phase == PHASE_BATTLE)
            win_battle(match);
        int potion = state_of(match)->potion;
        if (potion)
            play(match, gambles ? "sell" : "use");
        seen = FORMAT("%s %d/%d %s", seen, potion, state_of(match)->bonus,
                      json_text(play(match, "next"), "0.monster"));
    }
    return seen;
}

TEST(one_seed_gives_one_dungeon_whatever_is_played)
{
    for (int seed = 0; seed < 20; seed++)
        ck_assert_str_eq(dungeon_and_loot(seed, 0), dungeon_and_loot(seed, 3));
    ck_assert_str_ne(dungeon_and_loot(1, 0), dungeon_and_loot(2, 0));
}

TEST(the_reference_monsters_give_the_reference_clear_rates)
{
    const Content *content = fixture_load(SOURCE_ROOT "/tests/fixtures/reference", NULL);
    const double expected[] = {3.6, 5.2, 13.5, 0.0, 47.1}, tolerance[] = {0.9, 1.1, 1.6, 0.1, 2.4};
    for (int policy = 0; policy <= POLICY_HEAL_WHEN_LOW; policy++)
        ck_assert_double_eq_tol(simulation_clear_rate(content, policy, 5000), expected[policy],
                                tolerance[policy]);
}

TEST(the_shipped_monsters_beat_random_play_and_yield_to_good_play)
{
    ck_assert_double_lt(simulation_clear_rate(fixture_content(), POLICY_RANDOM, 3000), 6);
    ck_assert_double_eq_tol(simulation_party_rate(fixture_content(), 1, STRENGTH_HARD, 250), 65,
                            10);
}

TEST(a_party_is_about_as_hard_as_playing_alone)
{
    double alone = simulation_party_rate(fixture_content(), 1, STRENGTH_NORMAL, 500);
    for (int heroes = 2; heroes <= 4; heroes++)
        ck_assert_double_eq_tol(
            simulation_party_rate(fixture_content(), heroes, STRENGTH_NORMAL, 500), alone, 10);
}
