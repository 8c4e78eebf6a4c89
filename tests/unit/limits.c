// Each limit refuses clearly, and lets go again.
#include "server/core/player.h"
#include "tests/support/stage.h"

#define LOGIN(password) "{'op':'login','name':'ann','password':'" password "'}"
#define ASSERT_LIMITED(reply, name) ASSERT_JSON(reply, "error.limit", "'" name "'")

static Visitor *from(Stage *stage, const char *address)
{
    return visitor_arrive_from(stage, AUDIENCE_JSON, address, true);
}

static Stage *stage_with_ann(void)
{
    Stage *stage = stage_create();
    Visitor *ann = from(stage, "::1");
    visitor_ask(ann, "{'op':'register','name':'ann','password':'right one'}");
    visitor_leave(ann);
    return stage;
}

TEST(connections_are_counted_by_address_and_by_64_but_not_on_loopback)
{
    Stage *stage = stage_create();
    stage->arcade.limits.address_connections = 2;
    Visitor *first = from(stage, "2001:db8::1");
    from(stage, "2001:db8::ffff:2");
    ck_assert_str_eq(visitor_take(from(stage, "2001:db8::3")),
                     "{\"ev\":\"full\",\"limit\":\"address_connections\"}\n");
    ck_assert(!from(stage, "2001:db8:0:1::1")->gone);
    for (int i = 0; i < 3; i++)
        ck_assert(!from(stage, "127.0.0.9")->gone && !from(stage, FORMAT("203.0.113.%d", i))->gone);
    visitor_leave(first);
    ck_assert(!from(stage, "2001:db8::3")->gone);
}

TEST(a_dripped_line_runs_out_of_time_but_a_steady_stream_does_not)
{
    Stage *stage = stage_create();
    Visitor *dripper = from(stage, "::1"), *steady = from(stage, "::1");
    for (int seconds = 0; seconds < 400; seconds += 10) {
        ck_assert(dripper->gone == (seconds >= 300));
        buffer_append_string(&dripper->unsent, " ");
        buffer_append_string(&steady->unsent, "\n ");
        session_wake(&steady->session);
        if (!dripper->gone)
            session_wake(&dripper->session);
        stage_pass(stage, 10000);
    }
    ASSERT_HAS(visitor_take(dripper), "{\"ev\":\"timed_out\",\"limit\":\"line\"}");
    ck_assert(!steady->gone);
}

TEST(idleness_ends_a_connection_unless_it_waits_for_company)
{
    Stage *stage = stage_create();
    stage->arcade.limits.idle_seconds = 100;
    Visitor *idle = from(stage, "::1"), *pinging = from(stage, "::1"), *queued = from(stage, "::1");
    visitor_ask(queued, "{'op':'queue','game':'rogue'}");
    stage_pass(stage, 99000);
    visitor_ask(pinging, "{'op':'ping'}");
    ck_assert(!idle->gone);
    stage_pass(stage, 99000);
    ASSERT_HAS(visitor_take(idle), "{\"ev\":\"timed_out\",\"limit\":\"idle\"}");
    ck_assert(idle->gone && !pinging->gone && !queued->gone);
}

TEST(failed_logins_are_counted_by_address_across_connections)
{
    Stage *stage = stage_with_ann();
    stage->arcade.limits.address_failures = 3;
    for (int i = 0; i < 3; i++)
        ASSERT_REFUSED(visitor_ask(from(stage, "203.0.113.1"),
                                   "{'op':'login','name':'nobody%d','password':'x'}", i),
                       "bad_credentials");
    Visitor *late = from(stage, "203.0.113.1");
    const cJSON *reply = visitor_ask(late, LOGIN("right one"));
    ASSERT_LIMITED(reply, "address_logins");
    stage_pass(stage, json_int(reply, "error.retry_after_ms"));
    for (int i = 0; i < 3; i++) // a right one costs nothing
        ASSERT_JSON(visitor_ask(late, LOGIN("right one")), "ok", "true");
}

TEST(strangers_use_up_their_guesses_at_an_account_and_its_owner_still_gets_in)
{
    Stage *stage = stage_with_ann();
    stage->arcade.limits.account_failures = 2;
    for (int stranger = 0; stranger < 2; stranger++) {
        Visitor *guesser = from(stage, FORMAT("203.0.113.%d", stranger));
        for (int i = 0; i < 3; i++)
            ASSERT_REFUSED(visitor_ask(guesser, LOGIN("wrong")), "bad_credentials");
        ASSERT_LIMITED(visitor_ask(guesser, LOGIN("right one")), "account_logins");
    }
    Visitor *owner = from(stage, "198.51.100.1");
    ASSERT_REFUSED(visitor_ask(owner, LOGIN("rihgt one")), "bad_credentials");
    ASSERT_JSON(visitor_ask(owner, LOGIN("right one")), "ok", "true");
}

TEST(a_session_cannot_guess_its_password_without_end)
{
    Stage *stage = stage_with_ann();
    stage->arcade.limits.account_failures = 1;
    Visitor *thief = visitor_member(stage, "ann");
    for (int i = 0; i < 3; i++)
        ASSERT_REFUSED(visitor_ask(thief, "{'op':'delete','password':'x'}"), "bad_credentials");
    ASSERT_LIMITED(visitor_ask(thief, "{'op':'delete','password':'x'}"), "account_logins");
}

static const cJSON *sign_up(Stage *stage, const char *address, const char *name)
{
    return visitor_ask(visitor_arrive_from(stage, AUDIENCE_JSON, address, false),
                       "{'op':'register','name':'%s'}", name);
}

TEST(signups_are_counted_by_address)
{
    Stage *stage = stage_create();
    stage->arcade.limits.signups = 2;
    ASSERT_JSON(sign_up(stage, "203.0.113.1", "ann"), "ok", "true");
    ASSERT_REFUSED(sign_up(stage, "203.0.113.1", "ann"), "name_taken");
    ASSERT_JSON(sign_up(stage, "203.0.113.1", "bob"), "ok", "true");
    ASSERT_LIMITED(sign_up(stage, "203.0.113.1", "cat"), "signups");
    ASSERT_JSON(sign_up(stage, "203.0.113.2", "cat"), "ok", "true");
    stage_pass(stage, 30 * 60 * 1000);
    ASSERT_JSON(sign_up(stage, "203.0.113.1", "dan"), "ok", "true");
}

TEST(addresses_that_owe_nothing_are_forgotten)
{
    Stage *stage = stage_create();
    for (int i = 0; i < 200; i++)
        visitor_leave(from(stage, FORMAT("203.0.113.%d", i)));
    ck_assert_uint_le(HASH_COUNT(stage->arcade.ledger.tabs), 2);
}

TEST(no_name_passes_for_another_a_guest_a_house_bot_or_the_server)
{
    static const char *const taken[] = {"PauI",    "pаul",       "Pau1",        "ΡΑUL",
                                        "pául",    "modern_man", "guest-12",    "Guest_7",
                                        "guеst-1", "bot-hard1",  "botːnormal2", "0raksil",
                                        "АDMIN",   "ad-min",     "operator",    "운영자1"};
    static const char *const free_names[] = {"paula",      "mail",   "mall",
                                             "guesthouse", "botany", "Иван"};
    Stage *stage = stage_create();
    sign_up(stage, "203.0.113.1", "Paul");
    sign_up(stage, "203.0.113.1", "rnodern-man");
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        ck_assert_msg(strstr(json_print(sign_up(stage, "203.0.113.2", taken[i])), "name_taken"),
                      "%s", taken[i]);
    for (size_t i = 0; i < COUNT_OF(free_names); i++)
        ASSERT_JSON(sign_up(stage, "203.0.113.3", free_names[i]), "name", "'%s'", free_names[i]);
}

TEST(rooms_and_matches_have_a_ceiling)
{
    Stage *stage = stage_create();
    stage->arcade.limits.rooms = 1;
    stage->arcade.limits.matches = stage->arcade.limits.all_matches = 5;
    Visitor *ann = from(stage, "::1"), *bob = from(stage, "::1");
    visitor_ask(ann, "{'op':'create','game':'rogue'}");
    ASSERT_REFUSED(visitor_ask(bob, "{'op':'create','game':'rogue'}"), "too_many_rooms");
    ASSERT_REFUSED(visitor_ask(bob, "{'op':'queue','game':'rogue'}"), "too_many_rooms");
    for (int i = 0; i < 6; i++)
        ck_assert(json_bool(visitor_ask(ann, "{'op':'new','game':'rogue'}"), "ok") == (i < 5));
    for (size_t i = 0; i < 2 * game_count; i++)
        ck_assert(json_bool(visitor_ask(bob, "{'op':'new','game':'%s'}", games[i / 2]->name),
                            "ok") == (i % 2 == 0));
    visitor_leave(ann);
    ck_assert_uint_eq(stage->arcade.open_matches, game_count);
    ASSERT_JSON(visitor_ask(bob, "{'op':'new','game':'rogue'}"), "ok", "true");
    ASSERT_JSON(visitor_ask(bob, "{'op':'create','game':'rogue'}"), "ok", "true");
}

TEST(a_full_queue_of_hashes_refuses_and_leaves_the_session_free)
{
    Stage *stage = stage_with_ann();
    Visitor *first = from(stage, "::1"), *visitor = from(stage, "203.0.113.1");
    stage->arcade.limits.hashes = 1;
    stage->stalled[LANE_HASH] = true;
    visitor_send(first, LOGIN("right one"));
    stage_settle(stage);
    for (int i = 0; i < 20; i++)
        ASSERT_LIMITED(visitor_ask(visitor, LOGIN("right one")), "password_checks");
    stage->stalled[LANE_HASH] = false;
    stage_settle(stage);
    ASSERT_JSON(visitor_ask(visitor, LOGIN("right one")), "ok", "true");
}

TEST(a_listener_who_falls_too_far_behind_is_told_and_closed)
{
    Stage *stage = stage_create();
    stage->arcade.limits.output_kb = 1;
    Session *session = &from(stage, "::1")->session;
    for (int i = 0; i < 1000; i++)
        session_push(session, &push_replaced, NULL);
    ck_assert(session->closing && session->output.length < 2048);
    ASSERT_HAS(buffer_string(&session->output), "{\"ev\":\"too_slow\"}\n");
}

TEST_EACH(a_turn_ends_after_so_many_lines_or_so_much_output, 2)
{
    static const char *const requests[] = {"{\"op\":\"ping\"}\n", "{\"op\":\"stats\"}\n"};
    Visitor *visitor = from(stage_create(), "::1");
    Buffer flood = {0};
    while (flood.length < 30000)
        buffer_append_string(&flood, requests[round]);
    size_t lines = visitor_feed(visitor, flood.data, flood.length) / strlen(requests[round]);
    ck_assert(round ? lines > 0 && lines < 16 : lines == SESSION_LINES_A_TURN);
    buffer_fini(&flood);
}
