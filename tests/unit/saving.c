// A result that has been shown is on disk.
#include "protocol/audience.h"
#include "server/session/commit_wait.h"
#include "tests/support/process.h"
#include "tests/support/sim.h"

#define NEW_AND_RESIGN "{'op':'new','game':'baseball'}\n{'op':'resign'}"

TEST(the_last_reply_waits_for_its_commit_and_holds_nobody_else)
{
    Sim *sim = sim_create();
    SimClient *member = sim_connect_account(sim, "ann"), *other = sim_connect_account(sim, "bob"),
              *guest = sim_connect(sim, AUDIENCE_JSON);
    sim->stalled[LANE_STORE] = true;
    sim_send(member, NEW_AND_RESIGN "\n{'op':'ping'}");
    sim_send(guest, NEW_AND_RESIGN);
    sim_pass(sim, COMMIT_WAIT_MOST_MS - 1);
    ck_assert_int_eq(test_count(sim_take(member), "\n"), 1);
    ASSERT_HAS(sim_take(guest), "resigned");
    ASSERT_JSON(sim_ask(other, "{'op':'new','game':'rogue'}"), "ok", "true");
    sim->stalled[LANE_STORE] = false;
    sim_settle(sim);
    const char *released = sim_take(member);
    ASSERT_HAS(released, "resigned");
    ASSERT_HAS(released, "}\n{\"ok\":true}\n");
    ASSERT_LACKS(released, "saved");
    ck_assert_str_eq(server_query("SELECT outcome FROM finished_matches"), "lost");
}

TEST(each_overdue_reply_is_marked_in_its_own_time)
{
    Sim *sim = sim_create();
    SimClient *member = sim_connect_account(sim, "ann");
    sim->stalled[LANE_STORE] = true;
    sim_send(member, NEW_AND_RESIGN "\n" NEW_AND_RESIGN);
    sim_pass(sim, 500);
    sim_send(member, "{'op':'quit'}");
    sim_pass(sim, COMMIT_WAIT_MOST_MS - 500);
    char *lines = FORMAT("%s", sim_take(member));
    for (int i = 0; i < 4; i++)
        ASSERT_JSON(json_parse(strsep(&lines, "\n")), "saved", i % 2 ? "false" : "(missing)");
    ck_assert_str_eq(lines, "");
    sim_pass(sim, 500);
    ck_assert_str_eq(sim_take(member), "{\"ok\":true,\"saved\":false}\n");
    ck_assert(member->gone);
}

TEST(progress_follows_within_250_ms_and_a_player_who_left_takes_no_memory)
{
    Sim *sim = sim_create();
    SimClient *member = sim_connect_account(sim, "ann");
    sim_ask(member, "{'op':'new','game':'baseball','options':{'digits':5}}");
    for (int turn = 1; turn <= 20; turn++) {
        sim_ask(member, "{'op':'move','move':'%s'}",
                strcmp(games[sim_match(member)->game]->answer(sim_match(member)->state), "12345")
                    ? "12345"
                    : "54321");
        sim_pass(sim, 50);
        REQUIRE(turn < 5 ||
                strtol(server_query("SELECT max(turn) FROM open_parts"), NULL, 10) >= turn - 4);
    }
    sim_disconnect(member);
    sim_pass(sim, 200);
    ck_assert_ptr_null(sim->app.players.by_name);
}

TEST(only_the_last_200_matches_wait_or_stay_but_all_count)
{
    Sim *sim = sim_create();
    SimClient *member = sim_connect_account(sim, "ann");
    long epoch = store_epoch(sim->app.runtime.store);
    for (int round_of = 0; round_of < 2; round_of++) {
        sim->stalled[LANE_STORE] = true;
        for (int i = 0; i < 300; i++)
            sim_send(member, NEW_AND_RESIGN);
        sim_pass(sim, 10000);
        ck_assert_uint_le(
            BUFFER_COUNT(&member->session.player->registration->pending.finished, Match *), 200);
        sim->stalled[LANE_STORE] = false;
        sim_pass(sim, 1000);
    }
    sim_restart(sim);
    member = sim_connect_account(sim, "ann");
    const cJSON *history = json_at(sim_ask(member, "{'op':'history'}"), "matches");
    ck_assert_int_eq(cJSON_GetArraySize(history), 200);
    ASSERT_JSON(history, "0.match", "'%ld-600'", epoch);
    ASSERT_JSON(history, "-1.match", "'%ld-401'", epoch);
    ASSERT_JSON(sim_ask(member, "{'op':'history','page':2}"), "matches.0.match", "'%ld-585'",
                epoch);
    ASSERT_REFUSED(sim_ask(member, "{'op':'replay','match':'%ld-400'}", epoch), "no_match");
    ASSERT_JSON(sim_ask(member, "{'op':'stats'}"), "stats.baseball.played", "600");
    ck_assert_str_eq(server_query("SELECT count(*) FROM open_matches"), "0");
}

#define CREDENTIALS "'name':'ann','password':'the first one'}"

TEST(a_sign_up_that_is_cut_off_leaves_no_account)
{
    Sim *sim = sim_create();
    SimClient *guest = sim_connect(sim, AUDIENCE_JSON);
    sim->stalled[LANE_STORE] = true;
    sim_send(guest, "{'op':'register'," CREDENTIALS);
    sim_settle(sim);
    sim_step(sim, LANE_STORE);
    sim_step(sim, LANE_HASH);
    sim_disconnect(guest);
    sim->stalled[LANE_STORE] = false;
    sim_settle(sim);
    ck_assert_str_eq(server_query("SELECT count(*) FROM players"), "0");
}

TEST(a_login_fails_if_the_password_changes_while_it_is_checked)
{
    Sim *sim = sim_create();
    SimClient *late = sim_connect(sim, AUDIENCE_JSON);
    sim_ask(sim_connect(sim, AUDIENCE_JSON), "{'op':'register'," CREDENTIALS);
    sim->stalled[LANE_STORE] = true;
    sim_send(late, "{'op':'login'," CREDENTIALS);
    sim_settle(sim);
    sim_step(sim, LANE_STORE);
    server_query("UPDATE players SET password_hash = 'another'");
    sim->stalled[LANE_STORE] = false;
    sim_settle(sim);
    ASSERT_HAS(sim_take(late), "bad_credentials");
}
