// The bank of time, and racers who finish and go.
#include "server/commands/account/account_load.h"
#include "server/rooms/room.h"
#include "tests/support/sim_play.h"

TEST(a_seat_that_always_takes_its_time_runs_out_of_its_bank)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *bob = sim_connect_account(sim, "bob");
    sim_room(ann, bob, "baseball", "duel");
    ASK(ann, "start");
    MOVE(ann, "123"), MOVE(bob, "123");
    for (int turn = 0; turn < 16; turn++) {
        MOVE(ann, "456");
        sim_pass(sim, 55000);
        MOVE(bob, "456");
    }
    MOVE(ann, "456");
    const cJSON *view = json_at(LOOK(bob), "view");
    ASSERT_JSON(view, "clock_ms", "20000");
    ASSERT_JSON(view, "seats.0.bank_ms", "900000");
    ASSERT_JSON(view, "seats.1.bank_ms", "20000");
    sim_pass(sim, 20000);
    ASSERT_JSON(LOOK(bob), "history.-1.reason", "'timeout'");
    ASK(ann, "ready");
    ASSERT_JSON(ASK(bob, "ready"), "view.clock_ms", "60000");
}

static void solve_word(SimClient *client, const char *word, int misses)
{
    while (misses--)
        MOVE(client, FORMAT("solve QQQ%c", 'A' + misses));
    MOVE(client, FORMAT("solve %s", word));
}

enum { STAYS_ONLINE, GOES_OFFLINE, RESTS_ON_OTHER_NODE, ROOM_ON_OTHER_NODE, WAYS };

TEST_EACH(a_racer_who_has_finished_may_leave_and_keeps_the_result, WAYS)
{
    Sim *sim = sim_create_node(NULL), *other = sim_create_node(sim);
    // A pair meets on the node with the lower id.
    if (store_epoch(other->app.runtime.store) < store_epoch(sim->app.runtime.store)) {
        Sim *lower = other;
        other = sim;
        sim = lower;
    }
    Sim *home = round == ROOM_ON_OTHER_NODE ? other : sim;
    SimClient *ann = sim_connect_account(home, "ann"), *bob = sim_connect_account(sim, "bob");
    sim_pair(sim, ann, bob, "hangman");
    const char *word = sim_secret(bob);
    ASSERT_REFUSED(sim_ask(ann, "{'op':'queue','game':'rogue'}"), "in_room");
    solve_word(ann, word, 1);
    ASSERT_JSON(LOOK(ann), "view.finished", "true");
    sim_duel(home, ann, sim_connect_account(home, "cho"));
    if (round == GOES_OFFLINE || round == RESTS_ON_OTHER_NODE)
        sim_disconnect(ann);
    if (round == RESTS_ON_OTHER_NODE) {
        account_load_lose(player_find_named(&sim->app.players, "ann"));
        ann = sim_connect_account(other, "ann");
    }
    ASSERT_JSON(LOOK(bob), "view.status", "'playing'");
    solve_word(bob, word, 2);
    ASSERT_JSON(LOOK(bob), "view.status", "'lost'");
    if (round == GOES_OFFLINE)
        ann = sim_connect_account(sim, "ann");
    else
        ck_assert_int_eq(test_count(sim_take(ann), "\"game\":\"hangman\",\"outcome\":\"won\""), 1);
    SimClient *askers[] = {ann, sim_connect(round == GOES_OFFLINE ? other : sim, AUDIENCE_JSON)};
    for (size_t i = 0; i < COUNT_OF(askers); i++) {
        const cJSON *stats = sim_ask(askers[i], "{'op':'stats','name':'ann'}");
        ASSERT_JSON(stats, "standings.0.rating", "1662");
        ASSERT_JSON(stats, "standings.0.together_won", "1");
        ASSERT_JSON(stats, "standings.1.together_won", "1");
    }
    ck_assert_int_eq(cJSON_GetArraySize(json_at(ASK(ann, "history"), "matches")), 2);
}

TEST_EACH(house_bots_finish_a_race_that_its_only_person_has_left, 2)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect(sim, AUDIENCE_JSON);
    sim_type(ann, "{'op':'create','game':'hangman','mode':'race'}\n{'op':'bot'}\n{'op':'start'}");
    solve_word(ann, sim_secret(ann), 0);
    ASSERT_JSON(ASK(ann, "leave"), "result_follows", "true");
    if (round)
        rooms_close_all(&sim->app.rooms);
    sim_pass(sim, 1000);
    const char *heard = sim_take(ann);
    ASSERT_HAS(heard, "race_decided");
    ck_assert_int_eq(test_count(heard, "void"), round);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(ASK(ann, "history"), "matches")), !round);
    ck_assert_ptr_null(sim->app.rooms.by_code);
}

TEST(a_racer_who_is_only_stopped_loses_by_leaving)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *bob = sim_connect_account(sim, "bob"),
              *cho = sim_connect_account(sim, "cho");
    sim_ask(cho, "{'op':'join','room':'%s'}", sim_room(ann, bob, "hangman", "race"));
    ASK(ann, "start");
    solve_word(ann, sim_secret(ann), 0);
    ASSERT_JSON(MOVE(bob, "solve QQQ"), "view.your_turn", "false");
    ASSERT_JSON(ASK(bob, "leave"), "result_follows", "(missing)");
    ASSERT_JSON(ASK(bob, "history"), "matches.0.outcome", "'lost'");
}
