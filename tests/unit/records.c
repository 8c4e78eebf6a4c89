// Leaderboards, badges and the daily challenge.
#include "protocol/audience.h"
#include "server/scores/ranking.h"
#include "tests/support/process.h"
#include "tests/support/sim.h"

enum { DAY_MS = SECONDS_A_DAY * 1000 };

static int64_t score_of(int64_t played, int64_t mean_points)
{
    return ranking_score(&(Standing){.ranked = {played, played * mean_points}}, BOARD_SOLO);
}

TEST(neither_luck_nor_volume_wins)
{
    ck_assert_int_lt(score_of(3, 100), score_of(40, 70));
    ck_assert_int_lt(score_of(1000000, 80), score_of(100, 90));
    ck_assert_int_eq(score_of(0, 0), NO_SCORE);
}

static const char *secret_of(const SimClient *client)
{
    const Match *match = sim_match(client);
    return FORMAT("%s", games[match->game]->answer(match->state));
}

// Wins the current baseball match at that try.
static const cJSON *win_in(SimClient *client, int tries)
{
    const char *secret = secret_of(client);
    while (--tries)
        sim_ask(client, "{'op':'move','move':'%s'}", strcmp(secret, "123") ? "123" : "456");
    return sim_ask(client, "{'op':'move','move':'%s'}", secret);
}

static SimClient *winner(Sim *sim, const char *name, int matches, int tries)
{
    SimClient *client = sim_connect_account(sim, name);
    while (matches--) {
        sim_ask(client, "{'op':'new','game':'baseball'}");
        win_in(client, tries);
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
        win_in(loser, 1);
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
    const cJSON *badges = json_at(win_in(client, 4), "badges");
    ck_assert_int_eq(cJSON_GetArraySize(badges), 2);
    ASSERT_JSON(badges, "1.name", "'sharp_eye'");
    sim_restart(sim);
    client = sim_connect_account(sim, "ann");
    sim_ask(client, "{'op':'new','game':'baseball'}");
    ASSERT_JSON(win_in(client, 3), "badges", "(missing)");
    ASSERT_HAS(json_print(sim_ask(client, "{'op':'stats'}")),
               json_quotes(FORMAT(
                   "{'name':'regular','game':'baseball','value':2,'goal':25,'earned':false}")));
}

#define DAILY "{'op':'daily','game':'baseball'}"

TEST(the_daily_challenge_is_shared_and_played_once)
{
    Sim *sim = sim_create();
    ASSERT_REFUSED(sim_ask(sim_connect(sim, AUDIENCE_JSON), DAILY), "login_required");
    SimClient *ann = sim_connect_account(sim, "ann");
    const cJSON *started = sim_ask(ann, DAILY);
    sim_restart(sim);
    ann = sim_connect_account(sim, "ann");
    SimClient *bob = sim_connect_account(sim, "bob");
    ASSERT_JSON(sim_ask(ann, DAILY), "view.match", "'%s'", json_text(started, "view.match"));
    ASSERT_JSON(sim_ask(bob, DAILY), "events.0.key_hash", "'%s'",
                json_text(started, "events.0.key_hash"));
    win_in(ann, 3);
    win_in(bob, 5);
    const cJSON *outcome = sim_ask(ann, DAILY);
    ASSERT_JSON(outcome, "results",
                "[{'won':true,'tries':3,'players':1},{'won':true,'tries':5,'players':1}]");
    ASSERT_JSON(outcome, "better_than", "1");
    ASSERT_JSON(outcome, "share",
                "'oraksil Number baseball 2027-01-15: won, 3 tries ★ 1-day streak'");
    ASSERT_JSON(sim_ask(ann, "{'op':'top','game':'baseball'}"), "boards.0.players", "0");
}

TEST_EACH(a_daily_match_stays_sealed_until_the_day_ends, 2)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *guest = sim_connect(sim, AUDIENCE_JSON);
    const char *match = json_text(
        sim_ask(ann, "{'op':'daily','game':'%s'}", round ? "hangman" : "baseball"), "view.match");
    const char *secret = FORMAT("\"%s\"", secret_of(ann)),
               *replay = FORMAT("{'op':'replay','match':'%s'}", match);
    const char *requests[] = {"{'op':'resign'}", "{'op':'look'}", "{'op':'history'}",
                              "{'op':'export'}", "{'op':'replay'}"};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        const char *reply = json_print(sim_ask(ann, "%s", requests[i]));
        ASSERT_LACKS(reply, secret);
        ASSERT_LACKS(reply, "\"key\"");
    }
    ASSERT_REFUSED(sim_ask(guest, "%s", replay), "sealed");
    sim_pass(sim, DAY_MS);
    ASSERT_JSON(sim_ask(guest, "%s", replay), "answer", "%s", secret);
    ASSERT_HAS(json_print(sim_ask(ann, "{'op':'look'}")), secret);
    ASSERT_HAS(json_print(sim_ask(ann, "{'op':'export'}")), secret);
}

TEST(a_streak_grows_by_the_day_and_a_missed_day_ends_it)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann");
    const int gaps[] = {0, 1, 1, 2}, streaks[] = {1, 2, 3, 1};
    const char *hashes = "";
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        sim_pass(sim, (int64_t)gaps[i] * DAY_MS);
        const char *hash = json_text(sim_ask(ann, DAILY), "events.0.key_hash");
        ASSERT_LACKS(hashes, hash);
        hashes = FORMAT("%s%s", hashes, hash);
        sim_ask(ann, "{'op':'resign'}");
        ASSERT_JSON(sim_ask(ann, DAILY), "streak", "%d", streaks[i]);
    }
    ASSERT_JSON(sim_ask(ann, DAILY), "best_streak", "3");
}

TEST(a_daily_match_that_ends_after_its_day_is_in_no_days_results)
{
    Sim *sim = sim_create();
    SimClient *late = sim_connect_account(sim, "ann"), *prompt = sim_connect_account(sim, "bob");
    sim_ask(late, "{'op':'daily','game':'hangman'}");
    sim_ask(prompt, "{'op':'daily','game':'hangman'}");
    sim_ask(prompt, "{'op':'resign'}");
    sim_pass(sim, SECONDS_A_DAY * 1000);
    ASSERT_JSON(sim_ask(late, "{'op':'resign'}"), "view.status", "'lost'");
    ck_assert_str_eq(server_query("SELECT sum(players) FROM daily_results"), "1");
}
