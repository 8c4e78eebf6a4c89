// A result counts exactly once, whichever nodes its players are on and whatever happens to those.
#include "tests/support/process.h"
#include "tests/support/sim_bus.h"
#include "tests/support/sim_play.h"

typedef struct {
    Sim *rooms, *home; // a pair meets on the node with the lower id
    SimClient *ann, *bob;
    const char *login; // Ann's
} Scene;

static SimClient *far_guest(Sim *node)
{
    SimClient *guest = sim_connect_from(node, AUDIENCE_JSON, "203.0.113.1", false);
    sim_take(guest);
    return guest;
}

static Scene two_accounts(void)
{
    Sim *a = sim_create_node(NULL), *b = sim_create_node(a);
    bool a_is_lower = store_epoch(a->app.runtime.store) < store_epoch(b->app.runtime.store);
    Scene scene = {a_is_lower ? a : b, a_is_lower ? b : a};
    scene.ann = far_guest(scene.home);
    scene.bob = sim_connect_account(scene.rooms, "bob");
    scene.login = FORMAT("{'op':'login','name':'ann','password':'%s'}",
                         json_text(sim_ask(scene.ann, "{'op':'register','name':'ann'}"), "key"));
    return scene;
}

static void play_into_a_rated_duel(const Scene *scene)
{
    sim_pair(scene->home, scene->ann, scene->bob, "baseball");
    for (int turn = 0; turn < 3; turn++) {
        MOVE(scene->ann, turn ? "456" : "123");
        MOVE(scene->bob, turn ? "456" : "123");
    }
    sim_take(scene->ann);
}

static long rating_of_ann(Sim *node)
{
    return json_int(sim_ask(far_guest(node), "{'op':'stats','name':'ann'}"), "standings.1.rating");
}

// After two losses to the same newcomer.
static void lose_again_and_check(Scene *scene)
{
    ck_assert_int_eq(rating_of_ann(scene->home), 1338);
    ck_assert_int_eq(rating_of_ann(scene->rooms), 1338);
    sim_take(scene->ann);
    sim_duel(scene->home, scene->bob, scene->ann);
    ck_assert_int_eq(rating_of_ann(scene->home), 1280);
    ck_assert_int_eq(rating_of_ann(scene->rooms), 1280);
    ASSERT_JSON(ASK(scene->ann, "stats"), "standings.1.together_played", "2");
}

TEST_EACH(a_loss_stays_in_the_rating_though_its_player_logs_in_again_at_once, 2)
{
    Scene scene = two_accounts();
    play_into_a_rated_duel(&scene);
    SimClient *second = far_guest(round ? scene.rooms : scene.home);
    sim_send(scene.ann, "{'op':'resign'}");
    sim_send(second, scene.login);
    sim_pass(scene.home, 200);
    scene.ann = second;
    lose_again_and_check(&scene);
}

TEST(stats_that_follow_a_far_result_at_once_have_it)
{
    Scene scene = two_accounts();
    play_into_a_rated_duel(&scene);
    const char *both = sim_type(scene.ann, "{'op':'resign'}\n{'op':'stats'}");
    ASSERT_HAS(both, "\"together_played\":1,\"together_won\":0,\"rating\":1338");
}

TEST_EACH(a_player_whose_node_has_paused_is_not_told_that_its_match_is_void, 2)
{
    Scene scene = two_accounts();
    play_into_a_rated_duel(&scene);
    scene.home->paused = true;
    sim_bus_give_up(scene.home);
    sim_pass(scene.rooms, round ? 2 * MINUTE_MS : 5000);
    scene.home->paused = false;
    sim_pass(scene.rooms, 100);
    const char *heard = sim_take(scene.ann);
    ASSERT_LACKS(heard, "voided");
    ASSERT_HAS(heard, round ? "cut_off" : "\"status\":\"playing\"");
    if (!round)
        ASSERT_JSON(ASK(scene.ann, "resign"), "view.status", "'lost'");
    lose_again_and_check(&scene);
}

TEST(matches_finished_on_a_node_that_was_cut_off_count_once_after_a_login_elsewhere)
{
    Scene scene = two_accounts();
    const char *known =
                   json_text(sim_ask(scene.ann, "{'op':'new','game':'baseball'}"), "view.match"),
               *secret = sim_secret(scene.ann);
    sim_pass(scene.home, 1000);
    scene.home->stalled[LANE_STORE] = true;
    sim_bus_cut(scene.home, true);
    sim_bus_give_up(scene.home);
    sim_send(scene.ann, FORMAT("{'op':'move','move':'%s'}", secret));
    for (int i = 0; i < 3; i++) {
        sim_type(scene.ann, "{'op':'new','game':'baseball'}");
        sim_send(scene.ann, FORMAT("{'op':'move','move':'%s'}", sim_secret(scene.ann)));
    }
    sim_pass(scene.home, 3000);
    ck_assert_int_eq(test_count(sim_take(scene.ann), "\"saved\":false"), 4);
    SimClient *elsewhere = far_guest(scene.rooms);
    ASSERT_JSON(sim_ask(elsewhere, "%s", scene.login), "current", "'%s'", known);
    MOVE(elsewhere, secret);
    scene.home->stalled[LANE_STORE] = false;
    sim_bus_cut(scene.home, false);
    sim_pass(scene.home, 1000);
    const cJSON *stats = ASK(elsewhere, "stats");
    ASSERT_JSON(stats, "stats.baseball.played", "4");
    ASSERT_JSON(stats, "stats.baseball.won", "4");
    ASSERT_JSON(stats, "standings.1.ranked_matches", "4");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(ASK(elsewhere, "history"), "matches")), 4);
    ASSERT_JSON(sim_ask(elsewhere, "{'op':'top','game':'baseball'}"), "boards.0.you.score", "%ld",
                json_int(stats, "standings.1.score"));
}

TEST_EACH(a_shared_replay_is_stored_once_and_lasts_until_its_last_seat_forgets_it, 2)
{
    Scene scene = two_accounts();
    sim_duel(scene.home, scene.ann, scene.bob);
    const char *replay =
        FORMAT("{'op':'replay','match':'%s'}", json_text(ASK(scene.bob, "replay"), "match"));
    const char *stored = "SELECT (SELECT count(*) FROM shared_replays) + (SELECT count(*) FROM "
                         "finished_matches WHERE mode = 'duel' AND record <> '')";
    SimClient *seats[] = {scene.ann, scene.bob};
    for (int seat = 0; seat < 2; seat++) {
        ck_assert_str_eq(server_query(stored), "1");
        ASSERT_JSON(sim_ask(far_guest(scene.home), "%s", replay), "ok", "true");
        if (round)
            store_delete_account(scene.home->app.runtime.store, seats[seat]->session.player->id);
        for (int i = 0; !round && i < STORE_HISTORY_KEPT; i++)
            sim_send(seats[seat], "{'op':'new','game':'baseball'}\n{'op':'resign'}");
        sim_pass(scene.home, 1000);
    }
    ck_assert_str_eq(server_query(stored), "0");
}
