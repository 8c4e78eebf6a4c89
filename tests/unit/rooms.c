// Rooms, their modes, clocks and ratings.
#include "protocol/audience.h"

#include "server/rooms/room.h"
#include "server/scores/glicko.h"
#include "tests/support/sim_play.h"

TEST(glicko_gives_the_published_example)
{
    GlickoResult results[] = {
        {{1400, 30, 0.06}, 1}, {{1550, 100, 0.06}, 0}, {{1700, 300, 0.06}, 0}};
    Glicko next = glicko_update((Glicko){1500, 200, 0.06}, results, 3);
    ck_assert_double_eq_tol(next.rating, 1464.06, 0.02);
    ck_assert_double_eq_tol(next.deviation, 151.52, 0.01);
    ck_assert_double_eq_tol(next.volatility, 0.05999, 0.00001);
}

typedef struct {
    Sim *sim;
    SimClient *ann, *bob, *cho;
    const char *code;
} Scene;

// Ann hosts and Bob joins; Cho takes the given part, if any.
static Scene begin(const char *game, const char *mode, const char *cho_does)
{
    Scene scene = {.sim = sim_create()};
    scene.ann = sim_connect_account(scene.sim, "ann");
    scene.bob = sim_connect_account(scene.sim, "bob");
    scene.cho = sim_connect_account(scene.sim, "cho");
    scene.code = json_text(
        sim_ask(scene.ann, "{'op':'create','game':'%s','mode':'%s'}", game, mode), "room");
    sim_ask(scene.bob, "{'op':'join','room':'%s'}", scene.code);
    if (cho_does)
        sim_ask(scene.cho, "{'op':'%s','room':'%s'}", cho_does, scene.code);
    ASSERT_REFUSED(sim_ask(scene.bob, "{'op':'start'}"), "not_host");
    ASSERT_JSON(sim_ask(scene.ann, "{'op':'start'}"), "view.seat", "0");
    return scene;
}

TEST_EACH(in_a_duel_both_get_the_same_number_of_turns, 2)
{
    Scene scene = begin("baseball", "duel", "watch");
    ASSERT_REFUSED(MOVE(scene.bob, "112"), "repeated_digit");
    MOVE(scene.bob, "456");
    ASSERT_JSON(sim_ask(scene.ann, "{'op':'move','move':'789','turn':0}"), "view.own_secret",
                "'789'");
    ASSERT_REFUSED(MOVE(scene.bob, "789"), "not_your_turn");
    ASSERT_REFUSED(MOVE(scene.cho, "789"), "no_match");
    ASSERT_LACKS(json_print(LOOK(scene.ann)), "\"456\"");
    ASSERT_LACKS(FORMAT("%s%s", sim_take(scene.cho), json_print(LOOK(scene.cho))), "secret");
    ASSERT_JSON(MOVE(scene.ann, "456"), "view.status", "'playing'");
    ASSERT_JSON(MOVE(scene.bob, round ? "789" : "123"), "events.-1.outcome",
                round ? "'drawn'" : "'lost'");
    ASSERT_JSON(LOOK(scene.ann), "history.-1.outcome", round ? "'drawn'" : "'won'");
    ASSERT_JSON(sim_ask(scene.ann, "{'op':'stats'}"), "standings.1.rating", "(missing)");
    ASSERT_JSON(sim_ask(scene.ann, "{'op':'rematch'}"), "playing", "false");
    ASSERT_JSON(sim_ask(scene.bob, "{'op':'rematch'}"), "view.seat", "0");
}

TEST(speed_decides_nothing_in_a_race)
{
    Scene scene = begin("baseball", "race", "join");
    const char *secret = sim_secret(scene.ann), *wrong = strcmp(secret, "123") ? "123" : "456";
    for (int i = 0; i < GAME_MOST_MOVES; i++)
        REQUIRE(match_move(sim_match(scene.ann), 2, wrong, &(Refusal){0}));
    MOVE(scene.ann, secret);
    ASSERT_JSON(MOVE(scene.bob, wrong), "view.status", "'lost'"); // it could no longer draw level
    ASSERT_JSON(LOOK(scene.ann), "view.status", "'won'");
}

TEST(a_race_goes_to_the_fewest_tries_and_hides_the_secret_until_its_end)
{
    Scene scene = begin("baseball", "race", "join");
    const char *secret = sim_secret(scene.ann), *wrong = strcmp(secret, "123") ? "123" : "456";
    MOVE(scene.ann, wrong);
    const cJSON *waiting = MOVE(scene.ann, secret);
    ASSERT_JSON(waiting, "view.your_turn", "false");
    ASSERT_JSON(waiting, "view.secret", "(missing)");
    ASSERT_LACKS(sim_take(scene.bob), "guess");
    ASSERT_JSON(LOOK(scene.bob), "view.seats.0.tries", "2");
    const cJSON *resigned = sim_ask(scene.cho, "{'op':'resign'}");
    ASSERT_JSON(resigned, "events.-1", "{'ev':'over','outcome':'lost','reason':'resigned'}");
    ASSERT_REFUSED(sim_ask(scene.cho, "{'op':'replay'}"), "sealed");
    ASSERT_JSON(MOVE(scene.bob, secret), "view.status", "'won'");
    ASSERT_JSON(LOOK(scene.ann), "view.status", "'lost'");
    ASSERT_JSON(LOOK(scene.cho), "view.secret", "'%s'", secret);
    ASSERT_JSON(sim_ask(scene.cho, "{'op':'replay'}"), "players", "['ann','bob','cho']");
}

TEST(the_clock_runs_through_a_disconnect_and_blocks_nobody)
{
    Scene scene = begin("hangman", "coop", "join");
    sim_disconnect(scene.ann);
    sim_pass(scene.sim, 45000);
    SimClient *back = sim_connect_account(scene.sim, "ann");
    ASSERT_JSON(LOOK(back), "view.clock_ms", "15000");
    MOVE(back, "q");
    ASSERT_REFUSED(MOVE(scene.cho, "e"), "not_your_turn");
    sim_pass(scene.sim, 60000);
    ASSERT_JSON(sim_ask(scene.bob, "{'op':'history'}"), "matches.0.outcome", "'lost'");
    ASSERT_LACKS(sim_take(scene.bob), "\"word\"");
    ASSERT_JSON(MOVE(scene.cho, "e"), "ok", "true");
    sim_pass(scene.sim, 2 * 60000 + ROOM_IDLE_MS);
    ck_assert_ptr_null(scene.sim->app.rooms.by_code);
}

TEST(in_a_party_each_keeps_their_own_achievements)
{
    Scene scene = begin("rogue", "party", NULL);
    ASSERT_JSON(MOVE(scene.ann, "attack"), "events", "[{'ev':'chose','seat':0}]");
    const cJSON *reply = MOVE(scene.bob, "heal");
    long dealt = json_int(reply, "events.2.amount");
    sim_ask(scene.ann, "{'op':'resign'}");
    sim_ask(scene.bob, "{'op':'leave'}");
    ASSERT_JSON(sim_ask(scene.ann, "{'op':'stats'}"), "stats.rogue.damage_dealt", "%ld", dealt);
    const cJSON *stats = json_at(sim_ask(scene.bob, "{'op':'stats'}"), "stats.rogue");
    ck_assert(dealt > 0 && json_int(stats, "damage_dealt") == 0 && json_int(stats, "losses") == 1 &&
              json_int(stats, "runs") == 1);
}

TEST(the_queue_rates_members_widens_and_offers_a_bot)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *bob = sim_connect_account(sim, "bob");
    for (int match = 0; match < 2; match++) {
        sim_ask(ann, "{'op':'queue','game':'baseball'}");
        sim_ask(bob, "{'op':'queue','game':'baseball'}");
        ck_assert(match == !sim_match(ann)); // the second time they are 325 points apart
        sim_pass(sim, 5000);
        MOVE(ann, "123"), MOVE(bob, "123"), MOVE(ann, "456"), MOVE(bob, "456"), MOVE(ann, "456"),
            MOVE(bob, "456");
        ASSERT_JSON(sim_ask(bob, "{'op':'resign'}"), "view.status", "'lost'");
        if (match == 0)
            ASSERT_JSON(sim_ask(ann, "{'op':'stats'}"), "standings.1.rating", "1662");
    }
    const char *board =
        json_print(json_at(sim_ask(ann, "{'op':'top','game':'baseball'}"), "boards.1"));
    ASSERT_HAS(board, "\"players\":2,\"top\":[{\"rank\":1,\"name\":\"ann\"");
    sim_ask(ann, "{'op':'queue','game':'baseball'}");
    sim_pass(sim, 9999);
    ASSERT_LACKS(sim_take(ann), "bot_offered");
    sim_pass(sim, 1);
    ASSERT_HAS(sim_take(ann), "bot_offered");
    ASSERT_JSON(sim_ask(ann, "{'op':'bot','strength':'hard'}"), "view.seats.1.name", "'bot:hard1'");
    sim_ask(ann, "{'op':'resign'}");
    ck_assert_str_eq(
        json_print(json_at(sim_ask(ann, "{'op':'top','game':'baseball'}"), "boards.1")), board);
}

TEST(a_host_kicks_and_the_role_passes_on)
{
    Scene scene = begin("hangman", "coop", "join");
    sim_ask(scene.ann, "{'op':'leave'}");
    sim_ask(scene.cho, "{'op':'resign'}");
    sim_ask(scene.bob, "{'op':'resign'}");
    ASSERT_JSON(sim_ask(scene.bob, "{'op':'kick','name':'CHO'}"), "players",
                "[{'name':'bob','host':true}]");
    ASSERT_REFUSED(sim_ask(scene.cho, "{'op':'join','room':'%s'}", scene.code), "kicked");
    sim_ask(scene.ann, "{'op':'create','game':'rogue','private':true}");
    ASSERT_JSON(sim_ask(scene.cho, "{'op':'rooms'}"), "count", "1");
    ASSERT_REFUSED(sim_ask(scene.cho, "{'op':'watch','name':'ann'}"), "not_allowed");
}

TEST(chat_is_plain_paced_and_reaches_only_who_wants_it)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *bot = sim_connect_account(sim, "bob");
    SimClient *idle = sim_connect(sim, AUDIENCE_PERSON), *busy = sim_connect(sim, AUDIENCE_PERSON);
    sim_send(busy, "hangman");
    sim_ask(ann, "{'op':'say','text':'{red:hi}\\u001b[2J\\u202e'}");
    const char *heard = sim_take(idle);
    ASSERT_HAS(heard, "{red:hi}\ufffd[2J\ufffd\r\n");
    ASSERT_HAS(strrchr(heard, '\n'), "lobby");
    ASSERT_LACKS(FORMAT("%s%s", sim_take(busy), sim_take(bot)), "red:hi");
    sim_send(idle, "tell Bob ㅋㅋ");
    sim_ask(bot, "{'op':'ignore','name':'ann'}");
    for (int i = 0; i < 4; i++)
        ASSERT_JSON(sim_ask(ann, "{'op':'tell','name':'bob','text':'spam'}"), "ok", "true");
    ASSERT_JSON(sim_ask(ann, "{'op':'say','text':'more'}"), "error.retry_after_ms", "1000");
    heard = sim_take(bot);
    ASSERT_HAS(heard, "\"text\":\"ㅋㅋ\"");
    ASSERT_LACKS(heard, "spam");
}

TEST(a_follower_sees_solo_play_but_not_the_daily_challenge)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *fan = sim_connect_account(sim, "fan");
    sim_ask(ann, "{'op':'spectators','allowed':true}");
    sim_ask(fan, "{'op':'watch','name':'ann'}");
    sim_ask(ann, "{'op':'daily','game':'hangman'}");
    MOVE(ann, "e");
    ck_assert_str_eq(sim_take(fan), "");
    sim_ask(ann, "{'op':'new','game':'hangman'}");
    ASSERT_HAS(sim_take(fan), "\"mask\"");
}

static int served;

static void count_served(Session *session)
{
    (void)session;
    served++;
}

TEST(a_reply_does_not_wait_for_a_crowd_and_the_crowd_misses_nothing)
{
    enum { CROWD = 5 * CHANNEL_AT_ONCE };
    Sim *sim = sim_create();
    SimClient *ann = sim_connect(sim, AUDIENCE_JSON), *crowd[CROWD];
    for (int i = 0; i < CROWD; i++)
        sim_ask(crowd[i] = sim_connect(sim, AUDIENCE_JSON), "{'op':'chat','on':true}");
    const char *line = "{\"op\":\"say\",\"text\":\"hello\"}\n";
    sim_feed(ann, line, strlen(line));
    session_wake(&ann->session);
    sim_disconnect(crowd[CROWD / 2]);
    sim_settle(sim);
    for (int i = 0; i < CROWD; i++)
        ck_assert_int_eq(test_count(sim_take(crowd[i]), "hello"), i != CROWD / 2);
    sim_feed(ann, line, strlen(line));
    session_wake(&ann->session);
    sessions_serve_woken(&sim->app.sessions, count_served);
    ck_assert(!sim->app.sessions.woken.count);
    ck_assert_int_eq(served, CHANNEL_AT_ONCE + 1);
}

TEST(a_seated_person_gets_no_menu_and_leaves_in_korean_without_quitting)
{
    SimClient *ann = sim_connect(sim_create(), AUDIENCE_PERSON);
    sim_type(ann, "create hangman\r\nbot\r\nstart");
    const char *screen = sim_type(ann, "lobby");
    ASSERT_HAS(screen, "so does its clock");
    ASSERT_LACKS(screen, "Type a number");
    sim_type(ann, "나가기");
    ASSERT_HAS(sim_type(ann, "lobby"), "Type a number");
}

TEST(spectators_chat_reaches_the_players_only_between_matches)
{
    Scene scene = begin("baseball", "duel", "watch");
    sim_ask(scene.cho, "{'op':'say','text':'try 123'}");
    ASSERT_LACKS(sim_take(scene.ann), "try 123");
    sim_ask(scene.bob, "{'op':'resign'}");
    sim_ask(scene.cho, "{'op':'say','text':'well played'}");
    ASSERT_HAS(sim_take(scene.ann), "well played");
}

TEST_EACH(only_a_public_rooms_code_is_listed, 2)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *bob = sim_connect_account(sim, "bob");
    const cJSON *room =
        sim_ask(ann, "{'op':'create','game':'rogue','private':%s}", round ? "true" : "false");
    const char *code = FORMAT("\"%s\"", json_text(room, "room"));
    ck_assert_int_eq(test_count(sim_type(bob, "{'op':'who'}"), code), !round);
    ck_assert_int_eq(test_count(sim_type(bob, "{'op':'rooms'}"), code), !round);
    ck_assert_int_eq(test_count(sim_type(bob, "{'op':'watch','name':'ann'}"), code), !round);
}

TEST(a_rematch_is_not_rated)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *bob = sim_connect_account(sim, "bob");
    sim_ask(ann, "{'op':'queue','game':'baseball'}");
    sim_ask(bob, "{'op':'queue','game':'baseball'}");
    long ratings[2];
    for (int match = 0; match < 2; match++) {
        ck_assert((json_at(LOOK(ann), "view.rated") != NULL) == (match == 0));
        MOVE(ann, "123"), MOVE(bob, "123"), MOVE(ann, "456"), MOVE(bob, "456");
        sim_ask(bob, "{'op':'resign'}");
        ratings[match] = json_int(sim_ask(ann, "{'op':'stats'}"), "standings.1.rating");
        sim_ask(ann, "{'op':'rematch'}");
        sim_ask(bob, "{'op':'rematch'}");
    }
    ck_assert(ratings[0] > 1500 && ratings[1] == ratings[0]);
}

// The seats rotate, so the bot's seat in the first match is the person's in the second.
TEST(a_house_bots_move_for_an_earlier_match_is_not_played)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann");
    sim_type(ann, "{'op':'create','game':'baseball'}\n{'op':'bot'}\n{'op':'start'}");
    sim->stalled[LANE_THINK] = true;
    sim_pass(sim, 1000);
    ck_assert_uint_eq(sim->jobs[LANE_THINK].count, 1);
    sim_type(ann, "{'op':'resign'}\n{'op':'rematch'}");
    sim->stalled[LANE_THINK] = false;
    sim_pass(sim, 1000);
    const cJSON *looked = LOOK(ann);
    ASSERT_JSON(looked, "view.turn", "0");
    ASSERT_JSON(looked, "view.seats.0.awaited", "false");
}

TEST(a_huge_guest_number_names_nobody)
{
    Sim *sim = sim_create();
    sim_connect(sim, AUDIENCE_JSON);
    SimClient *other = sim_connect(sim, AUDIENCE_JSON);
    long long id = other->session.player->id - 1;
    ASSERT_REFUSED(sim_ask(other, "{'op':'tell','name':'guest-%lld','text':'x'}", id), "no_player");
}
