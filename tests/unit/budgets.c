// Memory and the workers' time are shared fairly.
#include "protocol/audience.h"
#include "server/rooms/room.h"
#include "tests/support/process.h"
#include "tests/support/sim.h"

#define LONG_MATCH "{'op':'new','game':'baseball','options':{'digits':5},'seed':'long'}"
#define MISS "{'op':'move','move':'12345'}"
#define ASSERT_LIMITED(reply, name) ASSERT_JSON(reply, "error.limit", "'" name "'")
#define LOGIN(password) "{'op':'login','name':'ann','password':'" password "'}"

static SimClient *from(Sim *sim, int host)
{
    SimClient *client = sim_connect_from(sim, AUDIENCE_JSON, FORMAT("203.0.113.%d", host), true);
    sim_take(client);
    return client;
}

static Sim *sim_of_megabytes(int megabytes)
{
    Sim *sim = sim_create();
    sim->app.runtime.limits.memory_mb = megabytes;
    sim->app.runtime.memory.limit = (size_t)megabytes << 20;
    return sim;
}

// Returns the replies.
static const char *repeat(Sim *sim, SimClient *client, int times, const char *line)
{
    const char *request = json_quotes(FORMAT("%s\n", line));
    while (times--)
        buffer_append_string(&client->unsent, request);
    sim_send(client, "");
    for (sim_settle(sim); client->unsent.length && !client->gone;)
        sim_pass(sim, 5);
    return sim_take(client);
}

// Returns the limit that it meets.
static const char *hoard(Sim *sim, SimClient *client)
{
    for (;;) {
        const cJSON *reply = sim_ask(client, LONG_MATCH);
        if (!json_bool(reply, "ok"))
            return json_text(reply, "error.limit");
        repeat(sim, client, 1000, MISS);
    }
}

TEST(a_player_an_address_and_the_server_each_have_a_limit_that_spares_the_modest)
{
    Sim *sim = sim_of_megabytes(4);
    SimClient *first = from(sim, 1);
    ck_assert_str_eq(hoard(sim, first), "player");
    ASSERT_REFUSED(sim_ask(first, MISS), "memory_limit");
    ASSERT_REFUSED(sim_ask(first, "{'op':'create','game':'rogue'}"), "memory_limit");
    ASSERT_JSON(sim_ask(first, "{'op':'resign'}"), "ok", "true");
    hoard(sim, first);
    hoard(sim, from(sim, 1));
    ck_assert_str_eq(hoard(sim, from(sim, 1)), "address");
    SimClient *neighbour = from(sim, 1);
    ASSERT_JSON(sim_ask(neighbour, "{'op':'new','game':'rogue'}"), "ok", "true");
    const char *limit = "";
    for (int host = 2; host < 30; host++) {
        limit = hoard(sim, from(sim, host));
        ck_assert_uint_le(sim->app.runtime.memory.used, sim->app.runtime.memory.limit);
    }
    ck_assert_str_eq(limit, "server");
    ASSERT_HAS(sim_take(first), "{\"ev\":\"full\",\"limit\":\"memory\"}");
    ASSERT_JSON(sim_ask(neighbour, "{'op':'move','move':'attack'}"), "ok", "true");
    ASSERT_JSON(sim_ask(from(sim, 99), "{'op':'new','game':'rogue'}"), "ok", "true");
}

TEST(finished_matches_are_forgotten_before_a_move_is_refused)
{
    Sim *sim = sim_of_megabytes(1);
    SimClient *guest = from(sim, 1);
    for (int i = 0; i < 20; i++) {
        sim_ask(guest, LONG_MATCH);
        ASSERT_LACKS(repeat(sim, guest, 1000, MISS), "memory_limit");
        sim_ask(guest, "{'op':'resign'}");
    }
    ASSERT_JSON(sim_ask(guest, "{'op':'replay'}"), "moves.999", "'12345'");
}

TEST(an_account_stored_with_more_than_its_share_opens_and_exports_whole)
{
    Sim *sim = sim_create();
    SimClient *ann = from(sim, 1);
    sim_ask(ann, "{'op':'register','name':'ann','password':'right one'}");
    for (int i = 0; i < 12; i++) {
        sim_ask(ann, LONG_MATCH);
        repeat(sim, ann, 2000, MISS);
    }
    sim_restart(sim);
    sim->app.runtime.memory.limit = 4 << 20;
    sim->ns_a_look = 1000000;
    ann = from(sim, 1);
    ASSERT_JSON(sim_ask(ann, LOGIN("right one")), "matches.11.turn", "2000");
    ASSERT_LIMITED(sim_ask(ann, LONG_MATCH), "player");
    sim->app.runtime.memory.limit = 8 << 20;
    sim_send(ann, "{'op':'export'}");
    sim_settle(sim);
    ck_assert_int_eq(test_count(sim_take(ann), "judged"), 12 * 2000);
}

TEST(those_who_are_away_keep_at_most_half_and_the_largest_go_first)
{
    Sim *sim = sim_of_megabytes(4);
    const char *ticket = NULL;
    for (int host = 1; host < 20; host++) {
        SimClient *guest = from(sim, host);
        const char *own = json_text(sim_ask(guest, "{'op':'ticket'}"), "ticket");
        if (ticket)
            ck_assert_str_eq(hoard(sim, guest), "player");
        ticket = ticket ? ticket : own;
        sim_disconnect(guest);
        sim_settle(sim);
        ck_assert_uint_le(sim->app.runtime.memory.used, 2 << 20);
    }
    ASSERT_JSON(sim_ask(from(sim, 1), "{'op':'resume','ticket':'%s'}", ticket), "ok", "true");
}

static SimClient *reviewer(Sim *sim, int host)
{
    SimClient *client = from(sim, host);
    sim_ask(client, LONG_MATCH);
    repeat(sim, client, 300, MISS);
    sim_ask(client, "{'op':'resign'}");
    sim_send(client, "{'op':'review'}");
    sim_settle(sim);
    return client;
}

TEST(a_hint_goes_ahead_of_others_reviews_and_an_abandoned_review_is_dropped)
{
    Sim *sim = sim_create();
    sim->ns_a_look = 100000;
    SimClient *modest = from(sim, 2), *all[20];
    sim_pass(sim, 10000);
    sim->stalled[LANE_THINK] = true;
    for (size_t i = 0; i < COUNT_OF(all); i++)
        all[i] = reviewer(sim, 1);
    sim_ask(modest, "{'op':'new','game':'hangman'}");
    sim_type(modest, "{'op':'hint'}");
    sim_step(sim, LANE_THINK);
    sim_settle(sim);
    ASSERT_HAS(sim_take(modest), "best");
    for (size_t i = 1; i < COUNT_OF(all); i++)
        sim_disconnect(all[i]);
    ck_assert_uint_eq(sim->jobs[LANE_THINK].count, 1);
    sim->stalled[LANE_THINK] = false;
    sim_settle(sim);
    ck_assert_uint_gt(sim->steps[LANE_THINK], 10);
    ASSERT_JSON(json_parse(sim_take(all[0])), "turns.299.number", "300");
}

TEST(a_known_owner_gets_past_a_flood_of_guesses_at_the_account)
{
    Sim *sim = sim_create();
    sim->app.runtime.limits.hashes = 8;
    SimClient *ann = from(sim, 250);
    sim_ask(ann, "{'op':'register','name':'ann','password':'right one'}");
    sim_disconnect(ann);
    sim->stalled[LANE_HASH] = true;
    for (int host = 1; host < 100; host++)
        sim_type(from(sim, host), LOGIN("wrong one"));
    ck_assert_str_eq(sim_type(ann = from(sim, 250), LOGIN("right one")), "");
    ck_assert_uint_eq(sim->jobs[LANE_HASH].count, 8);
    sim_step(sim, LANE_HASH);
    sim_settle(sim);
    ASSERT_HAS(sim_take(ann), "{\"ok\":true,\"name\":\"ann\"");
}

TEST(a_login_that_another_has_overtaken_reads_again)
{
    Sim *sim = sim_create();
    SimClient *ann = from(sim, 1), *slow = from(sim, 2);
    sim_ask(ann, "{'op':'register','name':'ann','password':'right one'}");
    repeat(sim, ann, 100, "{'op':'new','game':'baseball','seed':'a'}");
    const char *ticket = json_text(sim_ask(ann, "{'op':'ticket'}"), "ticket");
    MatchName oldest = match_name(LIST_ITEM(ann->session.player->matches.first, Match, link)->id);
    sim_ask(ann, "{'op':'logout'}");
    sim->ns_a_look = 3000000; // one match a step
    sim->stalled[LANE_STORE] = true;
    sim_type(slow, FORMAT("{'op':'resume','ticket':'%s'}", ticket));
    for (int i = 0; i < 10; i++)
        sim_step(sim, LANE_STORE);
    Job *held = CONTAINER_OF(fair_queue_take(&sim->jobs[LANE_STORE]), Job, waiting);
    sim->stalled[LANE_STORE] = false;
    sim_ask(ann, "{'op':'resume','ticket':'%s'}", ticket);
    sim_ask(ann, "{'op':'resign','match':'%s'}", oldest.text);
    sim_ask(ann, "{'op':'logout'}");
    fair_queue_add(&sim->jobs[LANE_STORE], &held->waiting, held->rank);
    sim_settle(sim);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(json_parse(sim_take(slow)), "matches")), 99);
}

static Room *start_race_of_bots(Sim *sim, SimClient *host)
{
    sim_ask(host, "{'op':'create','game':'rogue','mode':'race','options':{'endless':true}}");
    repeat(sim, host, 7, "{'op':'bot','strength':'normal'}");
    sim_ask(host, "{'op':'start'}");
    return sim->app.rooms.by_code;
}

TEST(house_bots_wait_while_nobody_is_there)
{
    Sim *sim = sim_create();
    SimClient *host = from(sim, 1);
    const char *ticket = json_text(sim_ask(host, "{'op':'ticket'}"), "ticket");
    const Room *room = start_race_of_bots(sim, host);
    sim_ask(host, "{'op':'resign'}");
    sim_disconnect(host);
    sim_pass(sim, 60000);
    ck_assert_uint_eq(sim->steps[LANE_THINK], 0);
    sim_ask(from(sim, 1), "{'op':'resume','ticket':'%s'}", ticket);
    sim_pass(sim, 1000);
    ck_assert_int_gt(room->match->turn, 7);
}

TEST_EACH(a_finished_racer_who_goes_pays_for_the_room_until_the_bots_are_done, 2)
{
    Sim *sim = sim_create();
    SimClient *host = round ? sim_connect_account(sim, "ann") : from(sim, 1);
    start_race_of_bots(sim, host);
    while (json_bool(sim_ask(host, "{'op':'move','move':'gamble'}"), "ok") ||
           json_bool(sim_ask(host, "{'op':'move','move':'next'}"), "ok") ||
           json_bool(sim_ask(host, "{'op':'move','move':'sell'}"), "ok"))
        continue;
    if (round) // or its seat would wait for it
        sim_ask(host, "{'op':'leave'}");
    sim_disconnect(host);
    const Room *room = sim->app.rooms.by_code;
    ck_assert(room->charge.bytes > room->match->size &&
              room->charge.quota != &sim->app.runtime.memory.nobody);
    sim_pass(sim, 600000);
    ck_assert(!sim->app.rooms.by_code);
    ck_assert_str_eq(server_query("SELECT count(*) FROM finished_matches"), round ? "1" : "0");
}

static SimClient *start_long_race(Sim *sim, SimClient *ann)
{
    SimClient *bob = from(sim, 2);
    const cJSON *room =
        sim_ask(ann, "{'op':'create','game':'baseball','mode':'race','options':{'digits':5}}");
    sim_ask(bob, "{'op':'join','room':'%s'}", json_text(room, "room"));
    sim_ask(ann, "{'op':'start'}");
    return bob;
}

TEST(what_happens_while_a_large_reply_is_rendered_comes_after_it)
{
    Sim *sim = sim_create();
    SimClient *ann = from(sim, 1), *bob = start_long_race(sim, ann);
    repeat(sim, ann, 1000, MISS);
    sim->stalled[LANE_RENDER] = true;
    sim_type(ann, "{'id':1,'op':'look'}\n{'id':2,'op':'ping'}");
    sim_ask(bob, "{'op':'resign'}");
    ck_assert_str_eq(sim_take(ann), "");
    sim->stalled[LANE_RENDER] = false;
    sim_settle(sim);
    char *lines = FORMAT("%s", sim_take(ann));
    const cJSON *looked = json_parse(strsep(&lines, "\n"));
    ASSERT_JSON(looked, "view.status", "'playing'");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(looked, "history")), 1001);
    ASSERT_JSON(json_parse(strsep(&lines, "\n")), "view.status", "'won'");
    ck_assert_str_eq(lines, "{\"id\":2,\"ok\":true}\n");
}

TEST(a_large_reply_keeps_its_place_behind_a_result_that_is_marked_as_unsaved)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann");
    sim_ask(ann, LONG_MATCH);
    repeat(sim, ann, 1000, MISS);
    sim->stalled[LANE_STORE] = true;
    ck_assert_str_eq(sim_type(ann, "{'op':'resign'}\n{'op':'replay'}"), "");
    sim_pass(sim, 2000);
    char *lines = FORMAT("%s", sim_take(ann));
    ASSERT_JSON(json_parse(strsep(&lines, "\n")), "saved", "false");
    ASSERT_JSON(json_parse(lines), "moves.999", "'12345'");
}

TEST(a_quick_racer_is_slowed_before_a_slow_rival_is_dropped)
{
    Sim *sim = sim_create();
    sim->app.runtime.limits.output_kb = 256;
    SimClient *ann = from(sim, 1), *bob = start_long_race(sim, ann);
    bob->deaf = true;
    for (int i = 0; i < 4000; i++)
        sim_send(ann, MISS);
    sim_pass(sim, 2000);
    ck_assert(ann->unsent.length && !bob->session.closing);
    bob->deaf = false;
    session_wake(&bob->session);
    sim_pass(sim, 1000);
    ck_assert(!ann->unsent.length);
}

TEST(a_player_who_floods_the_store_waits_for_it_and_the_others_do_not)
{
    Sim *sim = sim_create();
    SimClient *ann = sim_connect_account(sim, "ann"), *bob = sim_connect_account(sim, "bob");
    sim->stalled[LANE_STORE] = true;
    for (int i = 0; i < 100000; i++)
        buffer_append_string(&ann->unsent, i % 4000 ? "{\"op\":\"move\",\"move\":\"12345\"}\n"
                                                    : json_quotes(FORMAT(LONG_MATCH "\n")));
    sim_send(ann, "");
    sim_pass(sim, 1000);
    ck_assert_uint_lt(sim->app.players.saver.unbatched_bytes, 1 << 20);
    ck_assert(ann->unsent.length);
    sim_type(bob, "{'op':'new','game':'rogue'}\n{'op':'move','move':'attack'}");
    ck_assert(!bob->unsent.length);
}

TEST(a_crowd_of_spectators_misses_nothing_and_no_reply_overtakes_an_update)
{
    enum { CROWD = 3 * CHANNEL_AT_ONCE };
    Sim *sim = sim_create();
    SimClient *ann = from(sim, 1), *bob = start_long_race(sim, ann), *crowd[CROWD];
    for (int i = 0; i < CROWD; i++)
        sim_ask(crowd[i] = sim_connect(sim, AUDIENCE_JSON), "{'op':'watch','room':'%s'}",
                sim->app.rooms.by_code->code);
    const char *lines = json_quotes(FORMAT(MISS "\n{'op':'say','text':'bye'}\n{'op':'leave'}\n"));
    sim_feed(ann, lines, strlen(lines));
    sim_disconnect(bob);
    ck_assert(!sim->app.rooms.by_code);
    const char *leave = "{\"op\":\"leave\"}\n";
    sim_feed(crowd[CROWD - 1], leave, strlen(leave));
    sim_disconnect(crowd[1]);
    sim_settle(sim);
    const char *seen = sim_take(crowd[0]), *last = sim_take(crowd[CROWD - 1]);
    ck_assert(test_count(seen, "update") == 2 && strstr(seen, "bye") < strstr(seen, "room_closed"));
    for (int i = 2; i < CROWD - 1; i++)
        REQUIRE(strcmp(sim_take(crowd[i]), seen) == 0);
    ck_assert(strncmp(last, seen, strlen(seen)) == 0 && strstr(last + strlen(seen), "not_in_room"));
}

TEST_EACH(no_way_of_stirring_a_room_buries_a_slow_member, 4)
{
    Sim *sim = sim_create();
    SimClient *ann = from(sim, 1), *bob = from(sim, 2);
    const char *ticket = json_text(sim_ask(ann, "{'op':'ticket'}"), "ticket");
    const char *room = json_text(sim_ask(ann, "{'op':'create','game':'rogue'}"), "room");
    sim_ask(bob, "{'op':'join','room':'%s'}", room);
    const char *const ways[] = {
        FORMAT("{'op':'resume','ticket':'%s'}", ticket),
        FORMAT("{'op':'leave'}\n{'op':'join','room':'%s'}", room),
        FORMAT("{'op':'join','room':'%s'}\n{'op':'quit'}", room),
        FORMAT("{'op':'tell','name':'guest-2','text':'%0200d'}\n{'op':'quit'}", 0)};
    bob->deaf = true;
    for (int i = 0; i < 5000; i++) {
        size_t mark = test_mark();
        SimClient *stirrer = round < 2 ? ann : from(sim, 1);
        sim_send(stirrer, ways[round]);
        sim_pass(sim, 1);
        test_release(mark);
    }
    ck_assert_uint_gt(output_waiting(&bob->session.output), 10000);
    ck_assert(session_accepts_input(&bob->session));
}

TEST(one_address_cannot_use_up_the_lobbys_chat)
{
    Sim *sim = sim_create();
    for (int i = 0; i < 100; i++)
        sim_ask(from(sim, 1), "{'op':'say','text':'me again'}");
    ASSERT_JSON(sim_ask(from(sim, 2), "{'op':'say','text':'hello'}"), "ok", "true");
}

TEST(wrong_codes_at_its_address_do_not_keep_a_player_from_its_own_room)
{
    Sim *sim = sim_create();
    SimClient *host = from(sim, 1);
    const cJSON *room = sim_ask(host, "{'op':'create','game':'rogue','private':true}");
    ASSERT_HAS(repeat(sim, from(sim, 1), 25, "{'op':'join','room':'AAAA'}"), "room_codes");
    ASSERT_JSON(sim_ask(host, "{'op':'join','room':'%s'}", json_text(room, "room")), "ok", "true");
}

TEST(a_guest_with_much_is_saved_in_small_batches_and_welcomed_after_the_last)
{
    Sim *sim = sim_create();
    SimClient *ann = from(sim, 1);
    for (int i = 0; i < 16; i++) {
        sim_ask(ann, LONG_MATCH);
        repeat(sim, ann, 4000, MISS);
        if (i % 2)
            sim_ask(ann, "{'op':'resign'}");
    }
    sim->stalled[LANE_STORE] = true;
    sim_type(ann, "{'op':'register','name':'ann','password':'right one'}");
    while (!ann->received.length) {
        ck_assert(sim_step(sim, LANE_STORE));
        sim_settle(sim);
    }
    ck_assert_int_gt(sim->app.players.saver.committed, 4);
    ck_assert_str_eq(server_query("SELECT count(*) FROM open_matches"), "8");
    ck_assert_str_eq(server_query("SELECT count(DISTINCT number) FROM finished_matches"), "8");
}

TEST(under_a_small_budget_an_export_leaves_out_old_replays)
{
    Sim *sim = sim_of_megabytes(4);
    SimClient *ann = sim_connect_account(sim, "ann");
    for (int i = 0; i < 6; i++) {
        sim_ask(ann, LONG_MATCH);
        repeat(sim, ann, 4990, MISS);
        sim_ask(ann, "{'op':'resign'}");
    }
    ASSERT_HAS(sim_type(ann, "{'op':'export'}"), "\"replays_omitted\":4}");
}

TEST(while_the_store_fails_only_so_many_replays_wait_but_all_results_count)
{
    Sim *sim = sim_of_megabytes(4);
    SimClient *ann = sim_connect_account(sim, "ann");
    server_query("ALTER TABLE counters RENAME TO elsewhere");
    for (int i = 0; i < 20; i++) {
        sim_type(ann, "{'op':'new','game':'baseball','options':{'digits':5}}");
        repeat(sim, ann, 4000, MISS);
        sim_send(ann, "{'op':'resign'}");
        sim_pass(sim, 2000);
    }
    ck_assert_uint_lt(sim->app.runtime.memory.unsaved, 3 << 19);
    server_query("ALTER TABLE elsewhere RENAME TO counters");
    sim_pass(sim, 1000);
    ck_assert_str_eq(
        server_query("SELECT value FROM counters WHERE name = 'baseball.digits5.played'"), "20");
}

TEST(an_address_keeps_as_many_guests_who_are_away_as_it_may_have_connections)
{
    Sim *sim = sim_create();
    sim->app.runtime.limits.address_connections = 3;
    const char *tickets[4];
    for (size_t i = 0; i < COUNT_OF(tickets); i++) {
        SimClient *guest = from(sim, 1);
        tickets[i] = json_text(sim_ask(guest, "{'op':'ticket'}"), "ticket");
        sim_disconnect(guest);
    }
    for (size_t i = 0; i < COUNT_OF(tickets); i++)
        ASSERT_JSON(sim_ask(from(sim, 2 + (int)i), "{'op':'resume','ticket':'%s'}", tickets[i]),
                    "ok", "%s", i ? "true" : "false");
}
