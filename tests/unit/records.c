// Leaderboards and badges.
#include "protocol/audience.h"
#include "server/scores/ranking.h"
#include "tests/support/sim_play.h"

static int64_t score_of(int64_t played, int64_t mean_points)
{
    return ranking_score(&(Standing){.ranked = {played, played * mean_points}}, BOARD_SOLO, 0);
}

TEST(neither_luck_nor_volume_wins)
{
    ck_assert_int_lt(score_of(3, 100), score_of(40, 70));
    ck_assert_int_lt(score_of(1000000, 80), score_of(100, 90));
    ck_assert_int_eq(score_of(0, 0), NO_SCORE);
}

static SimClient *winner(Sim *sim, const char *name, int matches, int tries)
{
    SimClient *client = sim_connect_account(sim, name);
    while (matches--) {
        sim_ask(client, "{'op':'new','game':'baseball'}");
        sim_win_in(client, tries);
    }
    return client;
}

TEST(top_ranks_everybody_and_parking_a_match_is_as_bad_as_losing_it)
{
    Sim *sim = sim_create();
    for (int i = 0; i < 11; i++)
        winner(sim, FORMAT("good%d", i), 8, i < 2 ? 4 : 5);
    SimClient *parker = winner(sim, "parker", 8, 4), *loser = winner(sim, "loser", 8, 4);
    for (int i = 0; i < 3; i++) {
        sim_ask(parker, "{'op':'new','game':'baseball'}");
        sim_ask(loser, "{'op':'new','game':'baseball'}");
        sim_ask(loser, "{'op':'resign'}");
        sim_ask(loser, "{'op':'new','game':'baseball','seed':'practice'}");
        sim_win_in(loser, 1);
    }
    const cJSON *board = json_at(sim_ask(parker, "{'op':'top','game':'baseball'}"), "boards.0");
    ASSERT_JSON(board, "players", "13");
    ASSERT_JSON(board, "top.1", "{'rank':1,'name':'good1','score':667}");
    ASSERT_JSON(board, "top.9.rank", "3");
    ASSERT_JSON(board, "you.rank", "12");
    ASSERT_JSON(sim_ask(loser, "{'op':'top','game':'baseball'}"), "boards.0.you.score", "%ld",
                json_int(board, "you.score"));
    ASSERT_JSON(sim_ask(loser, "{'op':'top'}"), "boards.0",
                "{'game':'hangman','board':'solo','players':0,'top':[]}");
}

TEST(a_badge_is_announced_once_and_shown_with_progress)
{
    Sim *sim = sim_create();
    SimClient *client = sim_connect_account(sim, "ann");
    sim_ask(client, "{'op':'new','game':'baseball'}");
    const cJSON *badges = json_at(sim_win_in(client, 4), "badges");
    ck_assert_int_eq(cJSON_GetArraySize(badges), 2);
    ASSERT_JSON(badges, "1.name", "'sharp_eye'");
    sim_restart(sim);
    client = sim_connect_account(sim, "ann");
    sim_ask(client, "{'op':'new','game':'baseball'}");
    ASSERT_JSON(sim_win_in(client, 3), "badges", "(missing)");
    ASSERT_HAS(json_print(sim_ask(client, "{'op':'stats'}")),
               json_quotes(FORMAT(
                   "{'name':'regular','game':'baseball','value':2,'goal':25,'earned':false}")));
}

TEST(top_shows_ten_places_a_page_and_equals_share_a_rank_across_pages)
{
    Sim *sim = sim_create();
    for (int i = 0; i < 23; i++)
        winner(sim, FORMAT("p%02d", i), 1, i < 8 ? 4 : i < 12 ? 5 : 6);
    SimClient *person = sim_connect(sim, AUDIENCE_SCRIPT),
              *program = sim_connect(sim, AUDIENCE_JSON);
    const char *screen = sim_type(person, "top baseball people");
    ck_assert_int_eq(test_count(screen, "  p0"), 10);
    ASSERT_HAS(screen, "page=2");
    screen = sim_type(person, "top baseball solo 3");
    ASSERT_HAS(screen, "13  p22");
    ASSERT_LACKS(screen, "page=");
    const cJSON *second = sim_ask(program, "{'op':'top','game':'baseball','page':2}");
    ASSERT_JSON(second, "boards.0.top.1.rank", "9");
    ASSERT_JSON(second, "boards.0.top.2.rank", "13");
    ASSERT_JSON(second, "next_page", "3");
}
