// A result that has been shown is on disk.
#include "server/core/holds.h"
#include "server/core/player.h"
#include "tests/support/process.h"
#include "tests/support/stage.h"

#define NEW_AND_RESIGN "{'op':'new','game':'baseball'}\n{'op':'resign'}"

TEST(the_last_reply_waits_for_its_commit_and_holds_nobody_else)
{
    Stage *stage = stage_create();
    Visitor *member = visitor_member(stage, "ann"), *other = visitor_member(stage, "bob"),
            *guest = visitor_arrive(stage, AUDIENCE_JSON);
    stage->stalled[LANE_STORE] = true;
    visitor_send(member, NEW_AND_RESIGN "\n{'op':'ping'}");
    visitor_send(guest, NEW_AND_RESIGN);
    stage_pass(stage, HOLD_MOST_MS - 1);
    ck_assert_int_eq(test_count(visitor_take(member), "\n"), 1);
    ASSERT_HAS(visitor_take(guest), "resigned");
    ASSERT_JSON(visitor_ask(other, "{'op':'new','game':'rogue'}"), "ok", "true");
    stage->stalled[LANE_STORE] = false;
    stage_settle(stage);
    const char *released = visitor_take(member);
    ASSERT_HAS(released, "resigned");
    ASSERT_HAS(released, "}\n{\"ok\":true}\n");
    ASSERT_LACKS(released, "saved");
    ck_assert_str_eq(server_query("SELECT outcome FROM finished_matches"), "lost");
}

TEST(each_overdue_reply_is_marked_in_its_own_time)
{
    Stage *stage = stage_create();
    Visitor *member = visitor_member(stage, "ann");
    stage->stalled[LANE_STORE] = true;
    visitor_send(member, NEW_AND_RESIGN "\n" NEW_AND_RESIGN);
    stage_pass(stage, 500);
    visitor_send(member, "{'op':'quit'}");
    stage_pass(stage, HOLD_MOST_MS - 500);
    char *lines = FORMAT("%s", visitor_take(member));
    for (int i = 0; i < 4; i++)
        ASSERT_JSON(json_parse(strsep(&lines, "\n")), "saved", i % 2 ? "false" : "(missing)");
    ck_assert_str_eq(lines, "");
    stage_pass(stage, 500);
    ck_assert_str_eq(visitor_take(member), "{\"ok\":true,\"saved\":false}\n");
    ck_assert(member->gone);
}

TEST(progress_follows_within_250_ms_and_a_player_who_left_takes_no_memory)
{
    Stage *stage = stage_create();
    Visitor *member = visitor_member(stage, "ann");
    visitor_ask(member, "{'op':'new','game':'baseball','options':{'digits':5}}");
    for (int turn = 1; turn <= 20; turn++) {
        visitor_ask(member, "{'op':'move','move':'%s'}",
                    strcmp(games[member->session.match->game]->answer(member->session.match->state),
                           "12345")
                        ? "12345"
                        : "54321");
        stage_pass(stage, 50);
        REQUIRE(turn < 5 ||
                strtol(server_query("SELECT max(turn) FROM open_parts"), NULL, 10) >= turn - 4);
    }
    visitor_leave(member);
    stage_pass(stage, 200);
    ck_assert_ptr_null(stage->arcade.registrations);
}

TEST(only_the_last_200_matches_wait_or_stay_but_all_count)
{
    Stage *stage = stage_create();
    Visitor *member = visitor_member(stage, "ann");
    for (int round_of = 0; round_of < 2; round_of++) {
        stage->stalled[LANE_STORE] = true;
        for (int i = 0; i < 300; i++)
            visitor_send(member, NEW_AND_RESIGN);
        stage_pass(stage, 10000);
        ck_assert_uint_le(
            BUFFER_COUNT(&member->session.player->registration->pending.finished, Match *), 200);
        stage->stalled[LANE_STORE] = false;
        stage_pass(stage, 1000);
    }
    stage_restart(stage);
    member = visitor_member(stage, "ann");
    const cJSON *history = json_at(visitor_ask(member, "{'op':'history'}"), "matches");
    ck_assert_int_eq(cJSON_GetArraySize(history), 200);
    ASSERT_JSON(history, "0.match", "'1-600'");
    ASSERT_JSON(history, "-1.match", "'1-401'");
    ASSERT_JSON(visitor_ask(member, "{'op':'history','page':2}"), "matches.0.match", "'1-585'");
    ASSERT_REFUSED(visitor_ask(member, "{'op':'replay','match':'1-400'}"), "no_match");
    ASSERT_JSON(visitor_ask(member, "{'op':'stats'}"), "stats.baseball.played", "600");
    ck_assert_str_eq(server_query("SELECT count(*) FROM open_matches"), "0");
}

#define CREDENTIALS "'name':'ann','password':'the first one'}"

TEST(a_sign_up_that_is_cut_off_leaves_no_account)
{
    Stage *stage = stage_create();
    Visitor *guest = visitor_arrive(stage, AUDIENCE_JSON);
    stage->stalled[LANE_STORE] = true;
    visitor_send(guest, "{'op':'register'," CREDENTIALS);
    stage_settle(stage);
    stage_step(stage, LANE_STORE);
    stage_step(stage, LANE_HASH);
    visitor_leave(guest);
    stage->stalled[LANE_STORE] = false;
    stage_settle(stage);
    ck_assert_str_eq(server_query("SELECT count(*) FROM players"), "0");
}

TEST(a_login_fails_if_the_password_changes_while_it_is_checked)
{
    Stage *stage = stage_create();
    Visitor *late = visitor_arrive(stage, AUDIENCE_JSON);
    visitor_ask(visitor_arrive(stage, AUDIENCE_JSON), "{'op':'register'," CREDENTIALS);
    stage->stalled[LANE_STORE] = true;
    visitor_send(late, "{'op':'login'," CREDENTIALS);
    stage_settle(stage);
    stage_step(stage, LANE_STORE);
    server_query("UPDATE players SET password_hash = 'another'");
    stage->stalled[LANE_STORE] = false;
    stage_settle(stage);
    ASSERT_HAS(visitor_take(late), "bad_credentials");
}
