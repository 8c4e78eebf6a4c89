// The arena's figures and its board.
#include "tests/support/sim_play.h"

#define NEXT "{'op':'arena','game':'baseball'}"
#define REPORT "{'op':'arena','game':'baseball','report':true}"

TEST(the_arena_counts_every_started_match)
{
    SimClient *ann = sim_connect_account(sim_create(), "ann");
    for (int i = 0; i < ARENA_BATCH; i++) {
        sim_ask(ann, "{'op':'arena','game':'baseball'}");
        if (i % 2)
            sim_ask(ann, "{'op':'move','move':'%s'}", sim_secret(ann));
    }
    const char *expected = "{'name':'ann','matches':200,'wins':100,'win_rate':50,"
                           "'win_rate_low':43.136,'win_rate_high':56.864,'mean':1}";
    ASSERT_JSON(sim_ask(ann, "{'op':'arena','game':'baseball','report':true}"), "you", "%s",
                expected);
    const cJSON *reply;
    while (json_at(reply = sim_ask(ann, "{'op':'arena','game':'baseball'}"), "view"))
        sim_ask(ann, "{'op':'resign'}");
    ASSERT_JSON(reply, "you", "%s", expected);
    ck_assert_double_eq_tol(json_at(reply, "house.2.mean")->valuedouble,
                            json_at(reply, "optimum")->valuedouble, 0.2);
    ASSERT_JSON(sim_ask(ann, "{'op':'top','game':'baseball'}"), "boards.2.you.rank", "1");
    sim_ask(ann, "{'op':'arena','game':'baseball'}");
    ASSERT_JSON(sim_ask(ann, "{'op':'arena','game':'baseball','report':true}"), "batch", "2");
}

TEST(the_mean_is_not_capped)
{
    SimClient *ann = sim_connect_account(sim_create(), "ann");
    for (int i = 0; i < 10; i++) {
        sim_ask(ann, NEXT);
        sim_win_in(ann, 20 + i);
        ck_assert((json_at(sim_ask(ann, REPORT), "you.margin") != NULL) == (i == 9));
    }
    const cJSON *you = json_at(sim_ask(ann, REPORT), "you");
    ASSERT_JSON(you, "mean", "24.5");
    ASSERT_JSON(you, "win_rate", "100");
    ck_assert_double_eq_tol(json_at(you, "margin")->valuedouble, 2.166,
                            0.01); // Student's t is 2.262
}

TEST(ten_lost_runs_leave_room_for_a_better_rate)
{
    SimClient *ann = sim_connect_account(sim_create(), "ann");
    ASSERT_JSON(sim_ask(ann, REPORT), "you", "{'name':'ann','matches':0,'wins':0}");
    for (int i = 0; i < 10; i++) {
        sim_ask(ann, "{'op':'arena','game':'rogue'}");
        ASK(ann, "resign");
    }
    ASSERT_JSON(sim_ask(ann, "{'op':'arena','game':'rogue','report':true}"), "you",
                "{'name':'ann','matches':10,'wins':0,'win_rate':0,'win_rate_low':0,'win_rate_high':"
                "27.754,'mean':0,'margin':27.754}");
}

static void play_batch(SimClient *client, int lost_one_in)
{
    for (int i = 0; i < ARENA_BATCH; i++) {
        size_t mark = test_mark();
        sim_ask(client, NEXT);
        if (i % lost_one_in)
            sim_win_in(client, 1);
        else
            ASK(client, "resign");
        test_release(mark);
    }
    REQUIRE(json_bool(sim_ask(client, NEXT), "complete"));
}

TEST(all_are_ranked_on_their_last_full_batch)
{
    Sim *sim = sim_create();
    SimClient *busy = sim_connect_account(sim, "busy"),
              *better = sim_connect_account(sim, "better");
    play_batch(better, 1);
    for (int batch = 0; batch < 3; batch++)
        play_batch(busy, 9);
    ASSERT_JSON(sim_ask(busy, "{'op':'top','game':'baseball'}"), "boards.2.you.rank", "1");
    play_batch(better, 10);
    sim_ask(better, NEXT);
    ASSERT_JSON(sim_ask(better, "{'op':'top','game':'baseball'}"), "boards.2.you.rank", "1");
    ASSERT_JSON(sim_ask(busy, "{'op':'top','game':'baseball'}"), "boards.2.you.rank", "2");
}
