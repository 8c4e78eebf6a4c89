// Leaderboards, badges and the daily challenge.
#include "server/core/ranking.h"
#include "tests/support/process.h"
#include "tests/support/stage.h"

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

static const char *secret_of(const Visitor *visitor)
{
    const Match *match = visitor->session.match;
    return FORMAT("%s", games[match->game]->answer(match->state));
}

// Wins the current baseball match at that try.
static const cJSON *win_in(Visitor *visitor, int tries)
{
    const char *secret = secret_of(visitor);
    while (--tries)
        visitor_ask(visitor, "{'op':'move','move':'%s'}", strcmp(secret, "123") ? "123" : "456");
    return visitor_ask(visitor, "{'op':'move','move':'%s'}", secret);
}

static Visitor *winner(Stage *stage, const char *name, int matches, int tries)
{
    Visitor *visitor = visitor_member(stage, name);
    while (matches--) {
        visitor_ask(visitor, "{'op':'new','game':'baseball'}");
        win_in(visitor, tries);
    }
    return visitor;
}

TEST(top_ranks_everybody_and_parking_a_match_is_as_bad_as_losing_it)
{
    Stage *stage = stage_create();
    for (int i = 0; i < 11; i++)
        winner(stage, FORMAT("good%d", i), 8, i < 2 ? 4 : 5);
    Visitor *parker = winner(stage, "parker", 8, 4), *loser = winner(stage, "loser", 8, 4);
    for (int i = 0; i < 3; i++) {
        visitor_ask(parker, "{'op':'new','game':'baseball'}");
        visitor_ask(loser, "{'op':'new','game':'baseball'}");
        visitor_ask(loser, "{'op':'resign'}");
        visitor_ask(loser, "{'op':'new','game':'baseball','seed':'practice'}");
        win_in(loser, 1);
    }
    const cJSON *board = json_at(visitor_ask(parker, "{'op':'top','game':'baseball'}"), "boards.0");
    ASSERT_JSON(board, "players", "13");
    ASSERT_JSON(board, "top.1", "{'rank':1,'name':'good1','score':667}");
    ASSERT_JSON(board, "top.9.rank", "3");
    ASSERT_JSON(board, "you.rank", "12");
    ASSERT_JSON(visitor_ask(loser, "{'op':'top','game':'baseball'}"), "boards.0.you.score", "%ld",
                json_int(board, "you.score"));
    ASSERT_JSON(visitor_ask(loser, "{'op':'top'}"), "boards.0",
                "{'game':'hangman','board':'solo','players':0,'top':[]}");
}

TEST(a_badge_is_announced_once_and_shown_with_progress)
{
    Stage *stage = stage_create();
    Visitor *visitor = visitor_member(stage, "ann");
    visitor_ask(visitor, "{'op':'new','game':'baseball'}");
    const cJSON *badges = json_at(win_in(visitor, 4), "badges");
    ck_assert_int_eq(cJSON_GetArraySize(badges), 2);
    ASSERT_JSON(badges, "1.name", "'sharp_eye'");
    stage_restart(stage);
    visitor = visitor_member(stage, "ann");
    visitor_ask(visitor, "{'op':'new','game':'baseball'}");
    ASSERT_JSON(win_in(visitor, 3), "badges", "(missing)");
    ASSERT_HAS(json_print(visitor_ask(visitor, "{'op':'stats'}")),
               json_quotes(FORMAT(
                   "{'name':'regular','game':'baseball','value':2,'goal':25,'earned':false}")));
}

#define DAILY "{'op':'daily','game':'baseball'}"

TEST(the_daily_challenge_is_shared_and_played_once)
{
    Stage *stage = stage_create();
    ASSERT_REFUSED(visitor_ask(visitor_arrive(stage, AUDIENCE_JSON), DAILY), "login_required");
    Visitor *ann = visitor_member(stage, "ann");
    const cJSON *started = visitor_ask(ann, DAILY);
    stage_restart(stage);
    ann = visitor_member(stage, "ann");
    Visitor *bob = visitor_member(stage, "bob");
    ASSERT_JSON(visitor_ask(ann, DAILY), "view.match", "'%s'", json_text(started, "view.match"));
    ASSERT_JSON(visitor_ask(bob, DAILY), "events.0.key_hash", "'%s'",
                json_text(started, "events.0.key_hash"));
    win_in(ann, 3);
    win_in(bob, 5);
    const cJSON *outcome = visitor_ask(ann, DAILY);
    ASSERT_JSON(outcome, "results",
                "[{'won':true,'tries':3,'players':1},{'won':true,'tries':5,'players':1}]");
    ASSERT_JSON(outcome, "better_than", "1");
    ASSERT_JSON(outcome, "share",
                "'oraksil Number baseball 2027-01-15: won, 3 tries ★ 1-day streak'");
    ASSERT_JSON(visitor_ask(ann, "{'op':'top','game':'baseball'}"), "boards.0.players", "0");
}

TEST_EACH(a_daily_match_stays_sealed_until_the_day_ends, 2)
{
    Stage *stage = stage_create();
    Visitor *ann = visitor_member(stage, "ann"), *guest = visitor_arrive(stage, AUDIENCE_JSON);
    const char *match =
        json_text(visitor_ask(ann, "{'op':'daily','game':'%s'}", round ? "hangman" : "baseball"),
                  "view.match");
    const char *secret = FORMAT("\"%s\"", secret_of(ann)),
               *replay = FORMAT("{'op':'replay','match':'%s'}", match);
    const char *requests[] = {"{'op':'resign'}", "{'op':'look'}", "{'op':'history'}",
                              "{'op':'export'}", "{'op':'replay'}"};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        const char *reply = json_print(visitor_ask(ann, "%s", requests[i]));
        ASSERT_LACKS(reply, secret);
        ASSERT_LACKS(reply, "\"key\"");
    }
    ASSERT_REFUSED(visitor_ask(guest, "%s", replay), "sealed");
    stage_pass(stage, DAY_MS);
    ASSERT_JSON(visitor_ask(guest, "%s", replay), "answer", "%s", secret);
    ASSERT_HAS(json_print(visitor_ask(ann, "{'op':'look'}")), secret);
    ASSERT_HAS(json_print(visitor_ask(ann, "{'op':'export'}")), secret);
}

TEST(a_streak_grows_by_the_day_and_a_missed_day_ends_it)
{
    Stage *stage = stage_create();
    Visitor *ann = visitor_member(stage, "ann");
    const int gaps[] = {0, 1, 1, 2}, streaks[] = {1, 2, 3, 1};
    const char *hashes = "";
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        stage_pass(stage, (int64_t)gaps[i] * DAY_MS);
        const char *hash = json_text(visitor_ask(ann, DAILY), "events.0.key_hash");
        ASSERT_LACKS(hashes, hash);
        hashes = FORMAT("%s%s", hashes, hash);
        visitor_ask(ann, "{'op':'resign'}");
        ASSERT_JSON(visitor_ask(ann, DAILY), "streak", "%d", streaks[i]);
    }
    ASSERT_JSON(visitor_ask(ann, DAILY), "best_streak", "3");
}

TEST(a_daily_match_that_ends_after_its_day_is_in_no_days_results)
{
    Stage *stage = stage_create();
    Visitor *late = visitor_member(stage, "ann"), *prompt = visitor_member(stage, "bob");
    visitor_ask(late, "{'op':'daily','game':'hangman'}");
    visitor_ask(prompt, "{'op':'daily','game':'hangman'}");
    visitor_ask(prompt, "{'op':'resign'}");
    stage_pass(stage, SECONDS_A_DAY * 1000);
    ASSERT_JSON(visitor_ask(late, "{'op':'resign'}"), "view.status", "'lost'");
    ck_assert_str_eq(server_query("SELECT sum(players) FROM daily_results"), "1");
}
