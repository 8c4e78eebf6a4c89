// Each limit refuses clearly, and lets go again.
#include "protocol/audience.h"
#include "server/session/send.h"
#include "tests/support/sim.h"

#define LOGIN(password) "{'op':'login','name':'ann','password':'" password "'}"
#define ASSERT_LIMITED(reply, name) ASSERT_JSON(reply, "error.limit", "'" name "'")

static SimClient *from(Sim *sim, const char *address)
{
    return sim_connect_from(sim, AUDIENCE_JSON, address, true);
}

static Sim *sim_with_ann(void)
{
    Sim *sim = sim_create();
    SimClient *ann = from(sim, "::1");
    sim_ask(ann, "{'op':'register','name':'ann','password':'right one'}");
    sim_disconnect(ann);
    return sim;
}

TEST(connections_are_counted_by_address_and_by_64_but_not_on_loopback)
{
    Sim *sim = sim_create();
    sim->app.runtime.limits.address_connections = 2;
    SimClient *first = from(sim, "2001:db8::1");
    from(sim, "2001:db8::ffff:2");
    ck_assert_str_eq(sim_take(from(sim, "2001:db8::3")),
                     "{\"ev\":\"full\",\"limit\":\"address_connections\"}\n");
    ck_assert(!from(sim, "2001:db8:0:1::1")->gone);
    for (int i = 0; i < 3; i++)
        ck_assert(!from(sim, "127.0.0.9")->gone && !from(sim, FORMAT("203.0.113.%d", i))->gone);
    sim_disconnect(first);
    ck_assert(!from(sim, "2001:db8::3")->gone);
}

TEST(a_dripped_line_runs_out_of_time_but_a_steady_stream_does_not)
{
    Sim *sim = sim_create();
    SimClient *dripper = from(sim, "::1"), *steady = from(sim, "::1");
    for (int seconds = 0; seconds < 400; seconds += 10) {
        ck_assert(dripper->gone == (seconds >= 300));
        buffer_append_string(&dripper->unsent, " ");
        buffer_append_string(&steady->unsent, "\n ");
        session_wake(&steady->session);
        if (!dripper->gone)
            session_wake(&dripper->session);
        sim_pass(sim, 10000);
    }
    ASSERT_HAS(sim_take(dripper), "{\"ev\":\"timed_out\",\"limit\":\"line\"}");
    ck_assert(!steady->gone);
}

TEST(idleness_ends_a_connection_unless_it_waits_for_company)
{
    Sim *sim = sim_create();
    sim->app.runtime.limits.idle_seconds = 100;
    SimClient *idle = from(sim, "::1"), *pinging = from(sim, "::1"), *queued = from(sim, "::1");
    sim_ask(queued, "{'op':'queue','game':'rogue'}");
    sim_pass(sim, 99000);
    sim_ask(pinging, "{'op':'ping'}");
    ck_assert(!idle->gone);
    sim_pass(sim, 99000);
    ASSERT_HAS(sim_take(idle), "{\"ev\":\"timed_out\",\"limit\":\"idle\"}");
    ck_assert(idle->gone && !pinging->gone && !queued->gone);
}

TEST(failed_logins_are_counted_by_address_across_connections)
{
    Sim *sim = sim_with_ann();
    sim->app.runtime.limits.address_failures = 3;
    for (int i = 0; i < 3; i++)
        ASSERT_REFUSED(
            sim_ask(from(sim, "203.0.113.1"), "{'op':'login','name':'nobody%d','password':'x'}", i),
            "bad_credentials");
    SimClient *late = from(sim, "203.0.113.1");
    const cJSON *reply = sim_ask(late, LOGIN("right one"));
    ASSERT_LIMITED(reply, "address_logins");
    sim_pass(sim, json_int(reply, "error.retry_after_ms"));
    for (int i = 0; i < 3; i++) // a right one costs nothing
        ASSERT_JSON(sim_ask(late, LOGIN("right one")), "ok", "true");
}

TEST(strangers_use_up_their_guesses_at_an_account_and_its_owner_still_gets_in)
{
    Sim *sim = sim_with_ann();
    sim->app.runtime.limits.account_failures = 2;
    for (int stranger = 0; stranger < 2; stranger++) {
        SimClient *guesser = from(sim, FORMAT("203.0.113.%d", stranger));
        for (int i = 0; i < 3; i++)
            ASSERT_REFUSED(sim_ask(guesser, LOGIN("wrong")), "bad_credentials");
        ASSERT_LIMITED(sim_ask(guesser, LOGIN("right one")), "account_logins");
    }
    SimClient *owner = from(sim, "198.51.100.1");
    ASSERT_REFUSED(sim_ask(owner, LOGIN("rihgt one")), "bad_credentials");
    ASSERT_JSON(sim_ask(owner, LOGIN("right one")), "ok", "true");
}

TEST(a_session_cannot_guess_its_password_without_end)
{
    Sim *sim = sim_with_ann();
    sim->app.runtime.limits.account_failures = 1;
    SimClient *thief = sim_connect_account(sim, "ann");
    for (int i = 0; i < 3; i++)
        ASSERT_REFUSED(sim_ask(thief, "{'op':'delete','password':'x'}"), "bad_credentials");
    ASSERT_LIMITED(sim_ask(thief, "{'op':'delete','password':'x'}"), "account_logins");
}

static const cJSON *sign_up(Sim *sim, const char *address, const char *name)
{
    return sim_ask(sim_connect_from(sim, AUDIENCE_JSON, address, false),
                   "{'op':'register','name':'%s'}", name);
}

TEST(signups_are_counted_by_address)
{
    Sim *sim = sim_create();
    sim->app.runtime.limits.signups = 2;
    ASSERT_JSON(sign_up(sim, "203.0.113.1", "ann"), "ok", "true");
    ASSERT_REFUSED(sign_up(sim, "203.0.113.1", "ann"), "name_taken");
    ASSERT_JSON(sign_up(sim, "203.0.113.1", "bob"), "ok", "true");
    ASSERT_LIMITED(sign_up(sim, "203.0.113.1", "cat"), "signups");
    ASSERT_JSON(sign_up(sim, "203.0.113.2", "cat"), "ok", "true");
    sim_pass(sim, 30 * 60 * 1000);
    ASSERT_JSON(sign_up(sim, "203.0.113.1", "dan"), "ok", "true");
}

TEST(addresses_that_owe_nothing_are_forgotten)
{
    Sim *sim = sim_create();
    for (int i = 0; i < 200; i++)
        sim_disconnect(from(sim, FORMAT("203.0.113.%d", i)));
    ck_assert_uint_le(HASH_COUNT(sim->app.runtime.addresses.entries), 2);
}

TEST(no_name_passes_for_another_a_guest_a_house_bot_or_the_server)
{
    static const char *const taken[] = {"PauI",    "pаul",       "Pau1",        "ΡΑUL",
                                        "pául",    "modern_man", "guest-12",    "Guest_7",
                                        "guеst-1", "bot-hard1",  "botːnormal2", "0raksil",
                                        "АDMIN",   "ad-min",     "operator",    "운영자1"};
    static const char *const free_names[] = {"paula",      "mail",   "mall",
                                             "guesthouse", "botany", "Иван"};
    Sim *sim = sim_create();
    sign_up(sim, "203.0.113.1", "Paul");
    sign_up(sim, "203.0.113.1", "rnodern-man");
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        ck_assert_msg(strstr(json_print(sign_up(sim, "203.0.113.2", taken[i])), "name_taken"), "%s",
                      taken[i]);
    for (size_t i = 0; i < COUNT_OF(free_names); i++)
        ASSERT_JSON(sign_up(sim, "203.0.113.3", free_names[i]), "name", "'%s'", free_names[i]);
}

TEST(rooms_and_matches_have_a_ceiling)
{
    Sim *sim = sim_create();
    sim->app.runtime.limits.rooms = 1;
    sim->app.runtime.limits.matches = sim->app.runtime.limits.all_matches = 5;
    SimClient *ann = from(sim, "::1"), *bob = from(sim, "::1");
    sim_ask(ann, "{'op':'create','game':'rogue'}");
    ASSERT_REFUSED(sim_ask(bob, "{'op':'create','game':'rogue'}"), "too_many_rooms");
    ASSERT_REFUSED(sim_ask(bob, "{'op':'queue','game':'rogue'}"), "too_many_rooms");
    for (int i = 0; i < 6; i++)
        ck_assert(json_bool(sim_ask(ann, "{'op':'new','game':'rogue'}"), "ok") == (i < 5));
    for (size_t i = 0; i < 2 * game_count; i++)
        ck_assert(json_bool(sim_ask(bob, "{'op':'new','game':'%s'}", games[i / 2]->name), "ok") ==
                  (i % 2 == 0));
    sim_disconnect(ann);
    ck_assert_uint_eq(sim->app.players.open_matches, game_count);
    ASSERT_JSON(sim_ask(bob, "{'op':'new','game':'rogue'}"), "ok", "true");
    ASSERT_JSON(sim_ask(bob, "{'op':'create','game':'rogue'}"), "ok", "true");
}

TEST(a_full_queue_of_hashes_refuses_and_leaves_the_session_free)
{
    Sim *sim = sim_with_ann();
    SimClient *first = from(sim, "::1"), *client = from(sim, "203.0.113.1");
    sim->app.runtime.limits.hashes = 1;
    sim->stalled[LANE_HASH] = true;
    sim_send(first, LOGIN("right one"));
    sim_settle(sim);
    for (int i = 0; i < 20; i++)
        ASSERT_LIMITED(sim_ask(client, LOGIN("right one")), "password_checks");
    sim->stalled[LANE_HASH] = false;
    sim_settle(sim);
    ASSERT_JSON(sim_ask(client, LOGIN("right one")), "ok", "true");
}

TEST(a_listener_who_falls_too_far_behind_is_told_and_closed)
{
    Sim *sim = sim_create();
    sim->app.runtime.limits.output_kb = 1;
    Session *session = &from(sim, "::1")->session;
    for (int i = 0; i < 1000; i++)
        session_push(session, &push_replaced, NULL);
    ck_assert(session->closing && session->output.bytes.length < 2048);
    ASSERT_HAS(buffer_string(&session->output.bytes), "{\"ev\":\"too_slow\"}\n");
}

TEST_EACH(a_turn_ends_after_so_many_lines_or_so_much_output, 2)
{
    static const char *const requests[] = {"{\"op\":\"ping\"}\n", "{\"op\":\"stats\"}\n"};
    SimClient *client = from(sim_create(), "::1");
    Buffer flood = {0};
    while (flood.length < 30000)
        buffer_append_string(&flood, requests[round]);
    size_t lines = sim_feed(client, flood.data, flood.length) / strlen(requests[round]);
    ck_assert(round ? lines > 0 && lines < 16 : lines == SESSION_LINES_A_TURN);
    buffer_fini(&flood);
}
