// Ratings, and what keeps them from being farmed.
#include <math.h>

#include "server/match/record.h"
#include "server/rooms/member.h"
#include "tests/support/process.h"
#include "tests/support/sim_play.h"

#define QUEUE "{'op':'queue','game':'baseball'}"

static const cJSON *standing(SimClient *client)
{
    return json_at(ASK(client, "stats"), "standings.1");
}

static const cJSON *board(SimClient *client)
{
    return json_at(sim_ask(client, "{'op':'top','game':'baseball','board':'rating'}"), "boards.0");
}

TEST_EACH(nobody_wins_when_both_run_out_of_time, game_count)
{
    Sim *sim = sim_create();
    SimClient *both[] = {sim_connect_account(sim, "ann"), sim_connect_account(sim, "bob")};
    sim_pair(sim, both[0], both[1], games[round]->name);
    sim_pass(sim, MINUTE_MS);
    for (int i = 0; i < 2; i++) {
        ASSERT_JSON(LOOK(both[i]), "history.-1.outcome", "'lost'");
        ASSERT_JSON(LOOK(both[i]), "view.unrated", "'no_winner'");
        ASSERT_LACKS(json_print(ASK(both[i], "stats")), "rating");
    }
    const Match *played = sim_match(both[0]);
    Match *again = record_play_again(played, &fixture_content()->games[round]);
    ck_assert_mem_eq(again->outcomes, played->outcomes, 2);
    match_destroy(again);
}

TEST(leaving_before_a_second_move_is_unrated_and_makes_the_queue_slower_each_time)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *bob = sim_connect_account(sim, "bob");
    static const int waits_ms[] = {0, 30000, 60000, 120000};
    for (size_t i = 0; i < COUNT_OF(waits_ms); i++) {
        sim_pair(sim, ann, bob, "baseball");
        MOVE(bob, "123");
        sim_ask(bob, "{'op':'%s'}", i % 2 ? "leave" : "resign");
        ASSERT_JSON(LOOK(ann), "view.unrated", "'early_exit'");
        ASSERT_JSON(standing(ann), "rating", "(missing)");
        sim_restart(sim);
        ann = sim_connect_account(sim, "ann"), bob = sim_connect_account(sim, "bob");
        if (i)
            ASSERT_JSON(sim_ask(bob, "{'op':'queue','game':'rogue'}"), "error.retry_after_ms", "%d",
                        waits_ms[i]);
        sim_pass(sim, waits_ms[i]);
    }
    sim_pass(sim, 4 * HOUR_MS);
    sim_pair(sim, ann, bob, "baseball");
    ASK(bob, "resign");
    ASSERT_JSON(sim_ask(bob, QUEUE), "ok", "true");
}

TEST(one_pair_is_rated_three_times_a_day)
{
    Sim *sim = sim_create();
    long rating = 1500;
    for (int match = 0; match < 6; match++) {
        sim_pass(sim, match == 5 ? DAY_MS : 0);
        sim_restart(sim);
        SimClient *ann = sim_connect_account(sim, "ann");
        sim_duel(sim, ann, sim_connect_account(sim, "bob"));
        bool rated = match < 3 || match == 5;
        ASSERT_JSON(LOOK(ann), "view.unrated", rated ? "(missing)" : "'pair_limit'");
        long next = json_int(standing(ann), "rating");
        ck_assert(rated ? next > rating : next == rating);
        rating = next;
    }
    sim_pass(sim, DAY_MS);
    sim_duel(sim, sim_connect_account(sim, "ann"), sim_connect_account(sim, "cho"));
    sim_restart(sim);
    ck_assert_str_eq(server_query("SELECT count(*) FROM counters WHERE name LIKE 'rated_with.%'"),
                     "3");
}

// Against five new rivals.
static void prove(Sim *sim, SimClient *client, const char *rivals, int wins)
{
    for (int i = 0; i < RATING_RIVALS_NEEDED; i++) {
        SimClient *rival = sim_connect_account(sim, FORMAT("%s%d", rivals, i));
        ASSERT_JSON(standing(client), "provisional", i ? "true" : "(missing)");
        sim_duel(sim, i < wins ? client : rival, i < wins ? rival : client);
    }
}

TEST(a_rating_is_provisional_and_listed_last_until_five_rivals_were_met)
{
    Sim *sim = sim_create();
    SimClient *loser = sim_connect_account(sim, "loser"),
              *farmer = sim_connect_account(sim, "farmer");
    prove(sim, loser, "a", 0);
    for (int i = 0; i < 12; i++)
        sim_duel(sim, farmer, sim_connect_account(sim, FORMAT("b%d", i % 4)));
    ASSERT_JSON(standing(loser), "provisional", "(missing)");
    const cJSON *top = json_at(board(farmer), "top");
    ASSERT_JSON(top, "0.name", "'loser'");
    ASSERT_JSON(top, "1.name", "'farmer'");
    ASSERT_JSON(top, "1.provisional", "true");
    ck_assert_int_gt(json_int(top, "1.score"), json_int(top, "0.score"));
}

TEST(a_leader_who_stays_away_loses_the_place)
{
    Sim *sim = sim_create();
    for (int i = 0; i < 40; i++) { // more players than one step scores
        SimClient *other = sim_connect_account(sim, FORMAT("other%d", i));
        sim_type(other, "{'op':'new','game':'rogue'}\n{'op':'resign'}");
    }
    SimClient *leader = sim_connect_account(sim, "leader");
    prove(sim, leader, "a", 4);
    long deviation = json_int(standing(leader), "rating_deviation");
    sim_disconnect(leader);
    sim->unix_ms += 500 * (int64_t)DAY_MS;
    sim_pass(sim, 1000);
    SimClient *newcomer = sim_connect_account(sim, "newcomer");
    prove(sim, newcomer, "b", 3);
    ASSERT_JSON(board(newcomer), "top.0.name", "'newcomer'");
    const cJSON *later = sim_ask(newcomer, "{'op':'stats','name':'leader'}");
    ck_assert_double_eq_tol((double)json_int(later, "standings.1.rating_deviation"),
                            sqrt(pow((double)deviation, 2) + 500 * pow(0.06 * 173.7178, 2)), 2);
}

typedef struct {
    SimClient *client;
    uint32_t percent; // its chance to find the secret with one guess
    int pause_ms;     // before each move
    bool resigns;     // at once
} Entrant;

static bool is_seated(const Entrant *entrant)
{
    return place_view(entrant->client->session.player).seated;
}

static void meet(Sim *sim, const Entrant *one, const Entrant *other, Random *dice)
{
    const Entrant *both[] = {one, other};
    if (!json_bool(sim_ask(one->client, QUEUE), "ok") ||
        !json_bool(sim_ask(other->client, QUEUE), "ok")) {
        ASK(one->client, "leave");
        return;
    }
    while (!is_seated(one))
        sim_pass(sim, 1000);
    for (int move = 0; is_seated(one); move++) {
        const Entrant *mover = both[move % 2];
        if (!match_awaits(sim_match(mover->client), member_of(mover->client->session.player)->seat))
            continue;
        sim_pass(sim, mover->pause_ms);
        if (mover->resigns)
            ASK(mover->client, "resign");
        else
            MOVE(mover->client,
                 move < 2 || random_below(dice, 100) < mover->percent ? "123" : "456");
    }
    one->client->received.length = other->client->received.length = 0;
}

TEST(honest_players_are_ranked_in_order_beside_farmers_and_stallers)
{
    enum {
        HONEST = 5,
        FARMER = HONEST,
        SLOW,
        ABSENT,
        ACCOMPLICES,
        ALL = ACCOMPLICES + 9,
        DAYS = 12
    };
    Entrant entrants[ALL] = {{.percent = 90},
                             {.percent = 55},
                             {.percent = 30},
                             {.percent = 14},
                             {.percent = 5},
                             [FARMER] = {.percent = 3},
                             [SLOW] = {.percent = 0, .pause_ms = 55000},
                             [ABSENT] = {.pause_ms = 60000}};
    Sim *sim = sim_create();
    for (int i = 0; i < ALL; i++) {
        entrants[i].client = sim_connect_account(sim, FORMAT("p%d", i));
        entrants[i].resigns = i >= ACCOMPLICES;
    }
    Random dice = random_stream(&(Key){{1}}, 0, 0);
    for (int day = 0; day < DAYS; day++) {
        size_t mark = test_mark();
        for (int i = 0; i < 60; i++) {
            uint32_t one = random_below(&dice, ACCOMPLICES), other = random_below(&dice, HONEST);
            if (one != other)
                meet(sim, &entrants[one], &entrants[other], &dice);
        }
        for (int i = ACCOMPLICES; i < ALL; i++)
            meet(sim, &entrants[FARMER], &entrants[i], &dice);
        sim_pass(sim, DAY_MS - sim->unix_ms % DAY_MS);
        test_release(mark);
    }
    const cJSON *top = json_at(board(entrants[0].client), "top");
    for (int i = 0; i < HONEST; i++)
        ASSERT_JSON(top, FORMAT("%d.name", i), "'p%d'", i);
}
