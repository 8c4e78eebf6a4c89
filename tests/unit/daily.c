// The daily challenge. The tests begin at 08:00 UTC on 2027-01-15.
#include "server/games/hangman/words.h"
#include "tests/support/process.h"
#include "tests/support/sim_play.h"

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
    sim_win_in(ann, 3);
    sim_win_in(bob, 5);
    const cJSON *outcome = sim_ask(ann, DAILY);
    ASSERT_JSON(outcome, "results",
                "[{'won':true,'tries':3,'players':1},{'won':true,'tries':5,'players':1}]");
    ASSERT_JSON(outcome, "better_than", "1");
    ASSERT_JSON(outcome, "share",
                "'oraksil Number baseball 2027-01-15: won, 3 tries ★ 1-day streak'");
    ASSERT_JSON(sim_ask(ann, "{'op':'top','game':'baseball'}"), "boards.0.players", "0");
}

TEST_EACH(a_daily_match_stays_sealed_until_an_hour_after_its_day, 2)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *guest = sim_connect(sim, AUDIENCE_JSON);
    const char *match = json_text(
        sim_ask(ann, "{'op':'daily','game':'%s'}", round ? "hangman" : "baseball"), "view.match");
    const char *secret = FORMAT("\"%s\"", sim_secret(ann)),
               *replay = FORMAT("{'op':'replay','match':'%s'}", match);
    const char *requests[] = {"{'op':'resign'}", "{'op':'look'}", "{'op':'history'}",
                              "{'op':'export'}", "{'op':'replay'}"};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        const char *reply = json_print(sim_ask(ann, "%s", requests[i]));
        ASSERT_LACKS(reply, secret);
        ASSERT_LACKS(reply, "\"key\"");
    }
    ASSERT_REFUSED(sim_ask(guest, "%s", replay), "sealed");
    sim_pass(sim, 17 * HOUR_MS - 1000);
    ASSERT_REFUSED(sim_ask(guest, "%s", replay), "sealed");
    ASSERT_REFUSED(sim_ask(guest, "{'op':'review','match':'%s'}", match), "not_allowed");
    ASSERT_LACKS(FORMAT("%s%s", json_print(LOOK(ann)), json_print(ASK(ann, "export"))), secret);
    sim_pass(sim, 1000);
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

TEST_EACH(an_attempt_can_be_finished_for_an_hour_after_its_day_and_is_lost_then, 3)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann");
    const cJSON *started = sim_ask(ann, "{'op':'daily','game':'baseball','with_text':true}");
    ASSERT_JSON(started, "view.closes_at", "1800061200");
    ASSERT_HAS(json_text(started, "text"), "Finish by 2027-01-16 01:00 UTC");
    const char *secret = sim_secret(ann), *match = json_text(started, "view.match");
    sim_pass(sim, 17 * HOUR_MS - (round ? 0 : 1000));
    if (round == 2) {
        sim_restart(sim);
        ann = sim_connect_account(sim, "ann");
    }
    const cJSON *moved = sim_ask(ann, "{'op':'move','move':'%s','match':'%s'}", secret, match);
    if (round)
        ASSERT_HAS(json_text(moved, "error.message"), "has closed");
    ASSERT_JSON(ASK(ann, "stats"), "stats.baseball.won", "%d", !round);
    ASSERT_JSON(sim_ask(ann, "{'op':'daily','game':'baseball','date':'yesterday'}"), "you.won",
                round ? "false" : "true");
    sim_pass(sim, 1000);
    const cJSON *replay = ASK(ann, "replay");
    ASSERT_JSON(replay, "events.-1.reason", round ? "'expired'" : "'solved'");
    ASSERT_HAS(oraksil_run(ARGS("verify", test_write("replay.json", json_print(replay)))).out,
               ": verified");
}

TEST(editing_the_words_does_not_change_the_days_challenge_on_any_node)
{
    Sim *first = sim_create_node(NULL), *second = sim_create_node(first);
    SimClient *ann = sim_connect_account(first, "ann"), *bob = sim_connect_account(second, "bob");
    sim_ask(ann, "{'op':'daily','game':'hangman'}");
    Content *edited = test_keep(memory_copy(fixture_content(), sizeof *edited));
    DataTable *words = edited->games[game_find("hangman")].tables;
    *words = (DataTable){.rows = (Word[]){{"NOTAWORD"}}, .count = 1};
    second->app.runtime.content = edited;
    sim_ask(bob, "{'op':'daily','game':'hangman'}");
    ck_assert_str_eq(sim_secret(bob), sim_secret(ann));
    ck_assert_int_ne(sim_match(bob)->id, sim_match(ann)->id);

    first->unix_ms += DAY_MS;
    sim_ask(bob, "{'op':'daily','game':'hangman'}");
    ck_assert_str_eq(sim_secret(bob), "NOTAWORD");
    second->app.runtime.content = fixture_content();
}

TEST(an_attempt_under_a_fast_clock_uses_up_only_its_own_day)
{
    Sim *sim = sim_create();
    static const int days[] = {0, 400, 1, 2, 400}, streaks[] = {1, 1, 2, 3, 1};
    int64_t start = sim->unix_ms;
    for (size_t i = 0; i < COUNT_OF(days); i++) {
        sim_restart(sim);
        sim->unix_ms = start + (int64_t)days[i] * DAY_MS;
        SimClient *ann = sim_connect_account(sim, "ann");
        ck_assert((json_at(sim_ask(ann, DAILY), "view") != NULL) == (i < 4));
        ASK(ann, "resign");
        ASSERT_JSON(sim_ask(ann, DAILY), "streak", "%d", streaks[i]);
    }
}

TEST(past_results_are_read_without_starting_anything)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann");
    sim_pass(sim, 16 * HOUR_MS - 2 * MINUTE_MS);
    sim_ask(ann, DAILY);
    ASSERT_HAS(json_text(sim_ask(ann, "{'op':'resign','with_text':true}"), "text"),
               "daily baseball 2027-01-15");
    sim_pass(sim, 3 * MINUTE_MS);
    static const char *const ways[] = {"'date':'2027-01-15'", "'date':'yesterday'",
                                       "'results':true"};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        ASSERT_JSON(sim_ask(ann, "{'op':'daily','game':'baseball',%s}", ways[i]), "you",
                    "{'won':false,'players':1}");
    ASSERT_JSON(sim_ask(ann, "{'op':'daily','game':'baseball','date':'2027-01-16'}"), "players",
                "0");
    static const char *const wrong[] = {"2027-01-17", "2026-02-30", "15", "2027-01-15x"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        ASSERT_REFUSED(sim_ask(ann, "{'op':'daily','game':'baseball','date':'%s'}", wrong[i]),
                       "bad_request");
    ASSERT_JSON(ASK(ann, "stats"), "standings.1.daily_played", "1");
}

TEST(a_closed_days_results_do_not_change_when_a_late_player_returns)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *late = sim_connect_account(sim, "bob");
    const char *results = "{'op':'daily','game':'rogue','date':'2027-01-15'}";
    sim_ask(ann, "{'op':'daily','game':'rogue'}");
    ASK(ann, "resign");
    const char *match = json_text(sim_ask(late, "{'op':'daily','game':'rogue'}"), "view.match");
    sim_pass(sim, 16 * HOUR_MS + MINUTE_MS);
    ASSERT_JSON(sim_ask(late, "{'op':'daily','game':'rogue'}"), "view.match", "'%s'", match);
    ASSERT_JSON(sim_ask(ann, "%s", results), "players", "1");
    sim_pass(sim, 3 * DAY_MS);
    const cJSON *closed = sim_ask(ann, "%s", results);
    ASSERT_JSON(closed, "players", "2");
    ASSERT_HAS(json_text(sim_ask(late, "{'op':'look','with_text':true}"), "text"), "closed before");
    ASSERT_JSON(ASK(late, "history"), "matches.0.ended_at", "1800061200");
    ck_assert_str_eq(json_print(sim_ask(ann, "%s", results)), json_print(closed));
}

TEST(a_badge_starts_its_own_line_after_the_note_on_sealing)
{
    SimClient *ann = sim_connect_account(sim_create(), "ann");
    sim_ask(ann, DAILY);
    ASSERT_HAS(
        json_text(sim_ask(ann, "{'op':'move','move':'%s','with_text':true}", sim_secret(ann)),
                  "text"),
        "UTC.\n★");
}
