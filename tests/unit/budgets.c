// Memory and the workers' time are shared fairly.
#include "server/core/output.h"
#include "server/core/player.h"
#include "server/core/room.h"
#include "tests/support/process.h"
#include "tests/support/stage.h"

#define LONG_MATCH "{'op':'new','game':'baseball','options':{'digits':5},'seed':'long'}"
#define MISS "{'op':'move','move':'12345'}"
#define ASSERT_LIMITED(reply, name) ASSERT_JSON(reply, "error.limit", "'" name "'")
#define LOGIN(password) "{'op':'login','name':'ann','password':'" password "'}"

static Visitor *from(Stage *stage, int host)
{
    Visitor *visitor =
        visitor_arrive_from(stage, AUDIENCE_JSON, FORMAT("203.0.113.%d", host), true);
    visitor_take(visitor);
    return visitor;
}

static Stage *stage_of_megabytes(int megabytes)
{
    Stage *stage = stage_create();
    stage->arcade.limits.memory_mb = megabytes;
    stage->arcade.memory.limit = (size_t)megabytes << 20;
    return stage;
}

// Returns the replies.
static const char *repeat(Stage *stage, Visitor *visitor, int times, const char *line)
{
    const char *request = json_quotes(FORMAT("%s\n", line));
    while (times--)
        buffer_append_string(&visitor->unsent, request);
    visitor_send(visitor, "");
    for (stage_settle(stage); visitor->unsent.length && !visitor->gone;)
        stage_pass(stage, 5);
    return visitor_take(visitor);
}

// Returns the limit that it meets.
static const char *hoard(Stage *stage, Visitor *visitor)
{
    for (;;) {
        const cJSON *reply = visitor_ask(visitor, LONG_MATCH);
        if (!json_bool(reply, "ok"))
            return json_text(reply, "error.limit");
        repeat(stage, visitor, 1000, MISS);
    }
}

TEST(a_player_an_address_and_the_server_each_have_a_limit_that_spares_the_modest)
{
    Stage *stage = stage_of_megabytes(4);
    Visitor *first = from(stage, 1);
    ck_assert_str_eq(hoard(stage, first), "player");
    ASSERT_REFUSED(visitor_ask(first, MISS), "memory_limit");
    ASSERT_REFUSED(visitor_ask(first, "{'op':'create','game':'rogue'}"), "memory_limit");
    ASSERT_JSON(visitor_ask(first, "{'op':'resign'}"), "ok", "true");
    hoard(stage, first);
    hoard(stage, from(stage, 1));
    ck_assert_str_eq(hoard(stage, from(stage, 1)), "address");
    Visitor *neighbour = from(stage, 1);
    ASSERT_JSON(visitor_ask(neighbour, "{'op':'new','game':'rogue'}"), "ok", "true");
    const char *limit = "";
    for (int host = 2; host < 30; host++) {
        limit = hoard(stage, from(stage, host));
        ck_assert_uint_le(stage->arcade.memory.used, stage->arcade.memory.limit);
    }
    ck_assert_str_eq(limit, "server");
    ASSERT_HAS(visitor_take(first), "{\"ev\":\"full\",\"limit\":\"memory\"}");
    ASSERT_JSON(visitor_ask(neighbour, "{'op':'move','move':'attack'}"), "ok", "true");
    ASSERT_JSON(visitor_ask(from(stage, 99), "{'op':'new','game':'rogue'}"), "ok", "true");
}

TEST(finished_matches_are_forgotten_before_a_move_is_refused)
{
    Stage *stage = stage_of_megabytes(1);
    Visitor *guest = from(stage, 1);
    for (int i = 0; i < 20; i++) {
        visitor_ask(guest, LONG_MATCH);
        ASSERT_LACKS(repeat(stage, guest, 1000, MISS), "memory_limit");
        visitor_ask(guest, "{'op':'resign'}");
    }
    ASSERT_JSON(visitor_ask(guest, "{'op':'replay'}"), "moves.999", "'12345'");
}

TEST(an_account_stored_with_more_than_its_share_opens_and_exports_whole)
{
    Stage *stage = stage_create();
    Visitor *ann = from(stage, 1);
    visitor_ask(ann, "{'op':'register','name':'ann','password':'right one'}");
    for (int i = 0; i < 12; i++) {
        visitor_ask(ann, LONG_MATCH);
        repeat(stage, ann, 2000, MISS);
    }
    stage_restart(stage);
    stage->arcade.memory.limit = 4 << 20;
    stage->ns_a_look = 1000000;
    ann = from(stage, 1);
    ASSERT_JSON(visitor_ask(ann, LOGIN("right one")), "matches.11.turn", "2000");
    ASSERT_LIMITED(visitor_ask(ann, LONG_MATCH), "player");
    stage->arcade.memory.limit = 8 << 20;
    visitor_send(ann, "{'op':'export'}");
    stage_settle(stage);
    ck_assert_int_eq(test_count(visitor_take(ann), "judged"), 12 * 2000);
}

TEST(those_who_are_away_keep_at_most_half_and_the_largest_go_first)
{
    Stage *stage = stage_of_megabytes(4);
    const char *ticket = NULL;
    for (int host = 1; host < 20; host++) {
        Visitor *guest = from(stage, host);
        const char *own = json_text(visitor_ask(guest, "{'op':'ticket'}"), "ticket");
        if (ticket)
            ck_assert_str_eq(hoard(stage, guest), "player");
        ticket = ticket ? ticket : own;
        visitor_leave(guest);
        stage_settle(stage);
        ck_assert_uint_le(stage->arcade.memory.used, 2 << 20);
    }
    ASSERT_JSON(visitor_ask(from(stage, 1), "{'op':'resume','ticket':'%s'}", ticket), "ok", "true");
}

static Visitor *reviewer(Stage *stage, int host)
{
    Visitor *visitor = from(stage, host);
    visitor_ask(visitor, LONG_MATCH);
    repeat(stage, visitor, 300, MISS);
    visitor_ask(visitor, "{'op':'resign'}");
    visitor_send(visitor, "{'op':'review'}");
    stage_settle(stage);
    return visitor;
}

TEST(a_hint_goes_ahead_of_others_reviews_and_an_abandoned_review_is_dropped)
{
    Stage *stage = stage_create();
    stage->ns_a_look = 100000;
    Visitor *modest = from(stage, 2), *all[20];
    stage_pass(stage, 10000);
    stage->stalled[LANE_THINK] = true;
    for (size_t i = 0; i < COUNT_OF(all); i++)
        all[i] = reviewer(stage, 1);
    visitor_ask(modest, "{'op':'new','game':'hangman'}");
    visitor_type(modest, "{'op':'hint'}");
    stage_step(stage, LANE_THINK);
    stage_settle(stage);
    ASSERT_HAS(visitor_take(modest), "best");
    for (size_t i = 1; i < COUNT_OF(all); i++)
        visitor_leave(all[i]);
    ck_assert_uint_eq(stage->jobs[LANE_THINK].count, 1);
    stage->stalled[LANE_THINK] = false;
    stage_settle(stage);
    ck_assert_uint_gt(stage->steps[LANE_THINK], 10);
    ASSERT_JSON(json_parse(visitor_take(all[0])), "turns.299.number", "300");
}

TEST(a_known_owner_gets_past_a_flood_of_guesses_at_the_account)
{
    Stage *stage = stage_create();
    stage->arcade.limits.hashes = 8;
    Visitor *ann = from(stage, 250);
    visitor_ask(ann, "{'op':'register','name':'ann','password':'right one'}");
    visitor_leave(ann);
    stage->stalled[LANE_HASH] = true;
    for (int host = 1; host < 100; host++)
        visitor_type(from(stage, host), LOGIN("wrong one"));
    ck_assert_str_eq(visitor_type(ann = from(stage, 250), LOGIN("right one")), "");
    ck_assert_uint_eq(stage->jobs[LANE_HASH].count, 8);
    stage_step(stage, LANE_HASH);
    stage_settle(stage);
    ASSERT_HAS(visitor_take(ann), "{\"ok\":true,\"name\":\"ann\"");
}

TEST(a_login_that_another_has_overtaken_reads_again)
{
    Stage *stage = stage_create();
    Visitor *ann = from(stage, 1), *slow = from(stage, 2);
    visitor_ask(ann, "{'op':'register','name':'ann','password':'right one'}");
    repeat(stage, ann, 100, "{'op':'new','game':'baseball','seed':'a'}");
    const char *ticket = json_text(visitor_ask(ann, "{'op':'ticket'}"), "ticket");
    MatchName oldest = match_name(LIST_ITEM(ann->session.player->matches.first, Match, link)->id);
    visitor_ask(ann, "{'op':'logout'}");
    stage->ns_a_look = 3000000; // one match a step
    stage->stalled[LANE_STORE] = true;
    visitor_type(slow, FORMAT("{'op':'resume','ticket':'%s'}", ticket));
    for (int i = 0; i < 10; i++)
        stage_step(stage, LANE_STORE);
    Job *held = CONTAINER_OF(fair_queue_take(&stage->jobs[LANE_STORE]), Job, waiting);
    stage->stalled[LANE_STORE] = false;
    visitor_ask(ann, "{'op':'resume','ticket':'%s'}", ticket);
    visitor_ask(ann, "{'op':'resign','match':'%s'}", oldest.text);
    visitor_ask(ann, "{'op':'logout'}");
    fair_queue_add(&stage->jobs[LANE_STORE], &held->waiting, held->rank);
    stage_settle(stage);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(json_parse(visitor_take(slow)), "matches")), 99);
}

static Room *start_race_of_bots(Stage *stage, Visitor *host)
{
    visitor_ask(host, "{'op':'create','game':'rogue','mode':'race','options':{'endless':true}}");
    repeat(stage, host, 7, "{'op':'bot','strength':'normal'}");
    visitor_ask(host, "{'op':'start'}");
    return stage->arcade.rooms;
}

TEST(house_bots_wait_while_nobody_is_there)
{
    Stage *stage = stage_create();
    Visitor *host = from(stage, 1);
    const char *ticket = json_text(visitor_ask(host, "{'op':'ticket'}"), "ticket");
    const Room *room = start_race_of_bots(stage, host);
    visitor_ask(host, "{'op':'resign'}");
    visitor_leave(host);
    stage_pass(stage, 60000);
    ck_assert_uint_eq(stage->steps[LANE_THINK], 0);
    visitor_ask(from(stage, 1), "{'op':'resume','ticket':'%s'}", ticket);
    stage_pass(stage, 1000);
    ck_assert_int_gt(room->match->turn, 7);
}

TEST_EACH(a_finished_racer_who_goes_keeps_the_bots_running_only_for_a_result, 2)
{
    Stage *stage = stage_create();
    Visitor *host = round ? visitor_member(stage, "ann") : from(stage, 1);
    start_race_of_bots(stage, host);
    while (json_bool(visitor_ask(host, "{'op':'move','move':'gamble'}"), "ok") ||
           json_bool(visitor_ask(host, "{'op':'move','move':'next'}"), "ok") ||
           json_bool(visitor_ask(host, "{'op':'move','move':'sell'}"), "ok"))
        continue;
    visitor_leave(host);
    ck_assert((stage->arcade.rooms != NULL) == round);
    stage_pass(stage, 600000);
    ck_assert(!stage->arcade.rooms);
    ck_assert_str_eq(server_query("SELECT count(*) FROM finished_matches"), round ? "1" : "0");
}

static Visitor *start_long_race(Stage *stage, Visitor *ann)
{
    Visitor *bob = from(stage, 2);
    const cJSON *room =
        visitor_ask(ann, "{'op':'create','game':'baseball','mode':'race','options':{'digits':5}}");
    visitor_ask(bob, "{'op':'join','room':'%s'}", json_text(room, "room"));
    visitor_ask(ann, "{'op':'start'}");
    return bob;
}

TEST(what_happens_while_a_large_reply_is_rendered_comes_after_it)
{
    Stage *stage = stage_create();
    Visitor *ann = from(stage, 1), *bob = start_long_race(stage, ann);
    repeat(stage, ann, 1000, MISS);
    stage->stalled[LANE_RENDER] = true;
    visitor_type(ann, "{'id':1,'op':'look'}\n{'id':2,'op':'ping'}");
    visitor_ask(bob, "{'op':'resign'}");
    ck_assert_str_eq(visitor_take(ann), "");
    stage->stalled[LANE_RENDER] = false;
    stage_settle(stage);
    char *lines = FORMAT("%s", visitor_take(ann));
    const cJSON *looked = json_parse(strsep(&lines, "\n"));
    ASSERT_JSON(looked, "view.status", "'playing'");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(looked, "history")), 1001);
    ASSERT_JSON(json_parse(strsep(&lines, "\n")), "view.status", "'won'");
    ck_assert_str_eq(lines, "{\"id\":2,\"ok\":true}\n");
}

TEST(a_large_reply_keeps_its_place_behind_a_result_that_is_marked_as_unsaved)
{
    Stage *stage = stage_create();
    Visitor *ann = visitor_member(stage, "ann");
    visitor_ask(ann, LONG_MATCH);
    repeat(stage, ann, 1000, MISS);
    stage->stalled[LANE_STORE] = true;
    ck_assert_str_eq(visitor_type(ann, "{'op':'resign'}\n{'op':'replay'}"), "");
    stage_pass(stage, 2000);
    char *lines = FORMAT("%s", visitor_take(ann));
    ASSERT_JSON(json_parse(strsep(&lines, "\n")), "saved", "false");
    ASSERT_JSON(json_parse(lines), "moves.999", "'12345'");
}

TEST(a_quick_racer_is_slowed_before_a_slow_rival_is_dropped)
{
    Stage *stage = stage_create();
    stage->arcade.limits.output_kb = 256;
    Visitor *ann = from(stage, 1), *bob = start_long_race(stage, ann);
    bob->deaf = true;
    for (int i = 0; i < 4000; i++)
        visitor_send(ann, MISS);
    stage_pass(stage, 2000);
    ck_assert(ann->unsent.length && !bob->session.closing);
    bob->deaf = false;
    session_wake(&bob->session);
    stage_pass(stage, 1000);
    ck_assert(!ann->unsent.length);
}

TEST(a_player_who_floods_the_store_waits_for_it_and_the_others_do_not)
{
    Stage *stage = stage_create();
    Visitor *ann = visitor_member(stage, "ann"), *bob = visitor_member(stage, "bob");
    stage->stalled[LANE_STORE] = true;
    for (int i = 0; i < 100000; i++)
        buffer_append_string(&ann->unsent, i % 4000 ? "{\"op\":\"move\",\"move\":\"12345\"}\n"
                                                    : json_quotes(FORMAT(LONG_MATCH "\n")));
    visitor_send(ann, "");
    stage_pass(stage, 1000);
    ck_assert_uint_lt(stage->arcade.saver.unbatched_bytes, 1 << 20);
    ck_assert(ann->unsent.length);
    visitor_type(bob, "{'op':'new','game':'rogue'}\n{'op':'move','move':'attack'}");
    ck_assert(!bob->unsent.length);
}

TEST(a_crowd_of_spectators_misses_nothing_and_no_reply_overtakes_an_update)
{
    enum { CROWD = 3 * CHANNEL_AT_ONCE };
    Stage *stage = stage_create();
    Visitor *ann = from(stage, 1), *bob = start_long_race(stage, ann), *crowd[CROWD];
    for (int i = 0; i < CROWD; i++)
        visitor_ask(crowd[i] = visitor_arrive(stage, AUDIENCE_JSON), "{'op':'watch','room':'%s'}",
                    stage->arcade.rooms->code);
    const char *lines = json_quotes(FORMAT(MISS "\n{'op':'say','text':'bye'}\n{'op':'leave'}\n"));
    visitor_feed(ann, lines, strlen(lines));
    visitor_leave(bob);
    ck_assert(!stage->arcade.rooms);
    const char *leave = "{\"op\":\"leave\"}\n";
    visitor_feed(crowd[CROWD - 1], leave, strlen(leave));
    visitor_leave(crowd[1]);
    stage_settle(stage);
    const char *seen = visitor_take(crowd[0]), *last = visitor_take(crowd[CROWD - 1]);
    ck_assert(test_count(seen, "update") == 2 && strstr(seen, "bye") < strstr(seen, "room_closed"));
    for (int i = 2; i < CROWD - 1; i++)
        REQUIRE(strcmp(visitor_take(crowd[i]), seen) == 0);
    ck_assert(strncmp(last, seen, strlen(seen)) == 0 && strstr(last + strlen(seen), "not_in_room"));
}

TEST_EACH(no_way_of_stirring_a_room_buries_a_slow_member, 4)
{
    Stage *stage = stage_create();
    Visitor *ann = from(stage, 1), *bob = from(stage, 2);
    const char *ticket = json_text(visitor_ask(ann, "{'op':'ticket'}"), "ticket");
    const char *room = json_text(visitor_ask(ann, "{'op':'create','game':'rogue'}"), "room");
    visitor_ask(bob, "{'op':'join','room':'%s'}", room);
    const char *const ways[] = {
        FORMAT("{'op':'resume','ticket':'%s'}", ticket),
        FORMAT("{'op':'leave'}\n{'op':'join','room':'%s'}", room),
        FORMAT("{'op':'join','room':'%s'}\n{'op':'quit'}", room),
        FORMAT("{'op':'tell','name':'guest-2','text':'%0200d'}\n{'op':'quit'}", 0)};
    bob->deaf = true;
    for (int i = 0; i < 5000; i++) {
        size_t mark = test_mark();
        Visitor *stirrer = round < 2 ? ann : from(stage, 1);
        visitor_send(stirrer, ways[round]);
        stage_pass(stage, 1);
        test_release(mark);
    }
    ck_assert_uint_gt(output_waiting(&bob->session), 10000);
    ck_assert(session_accepts_input(&bob->session));
}

TEST(one_address_cannot_use_up_the_lobbys_chat)
{
    Stage *stage = stage_create();
    for (int i = 0; i < 100; i++)
        visitor_ask(from(stage, 1), "{'op':'say','text':'me again'}");
    ASSERT_JSON(visitor_ask(from(stage, 2), "{'op':'say','text':'hello'}"), "ok", "true");
}

TEST(wrong_codes_at_its_address_do_not_keep_a_player_from_its_own_room)
{
    Stage *stage = stage_create();
    Visitor *host = from(stage, 1);
    const cJSON *room = visitor_ask(host, "{'op':'create','game':'rogue','private':true}");
    ASSERT_HAS(repeat(stage, from(stage, 1), 25, "{'op':'join','room':'AAAA'}"), "room_codes");
    ASSERT_JSON(visitor_ask(host, "{'op':'join','room':'%s'}", json_text(room, "room")), "ok",
                "true");
}

TEST(a_guest_with_much_is_saved_in_small_batches_and_welcomed_after_the_last)
{
    Stage *stage = stage_create();
    Visitor *ann = from(stage, 1);
    for (int i = 0; i < 16; i++) {
        visitor_ask(ann, LONG_MATCH);
        repeat(stage, ann, 4000, MISS);
        if (i % 2)
            visitor_ask(ann, "{'op':'resign'}");
    }
    stage->stalled[LANE_STORE] = true;
    visitor_type(ann, "{'op':'register','name':'ann','password':'right one'}");
    while (!ann->received.length) {
        ck_assert(stage_step(stage, LANE_STORE));
        stage_settle(stage);
    }
    ck_assert_int_gt(stage->arcade.saver.committed, 4);
    ck_assert_str_eq(server_query("SELECT count(*) FROM open_matches"), "8");
    ck_assert_str_eq(server_query("SELECT count(DISTINCT number) FROM finished_matches"), "8");
}

TEST(under_a_small_budget_an_export_leaves_out_old_replays)
{
    Stage *stage = stage_of_megabytes(4);
    Visitor *ann = visitor_member(stage, "ann");
    for (int i = 0; i < 6; i++) {
        visitor_ask(ann, LONG_MATCH);
        repeat(stage, ann, 4990, MISS);
        visitor_ask(ann, "{'op':'resign'}");
    }
    ASSERT_HAS(visitor_type(ann, "{'op':'export'}"), "\"replays_omitted\":4}");
}

TEST(while_the_store_fails_only_so_many_replays_wait_but_all_results_count)
{
    Stage *stage = stage_of_megabytes(4);
    Visitor *ann = visitor_member(stage, "ann");
    server_query("ALTER TABLE counters RENAME TO elsewhere");
    for (int i = 0; i < 20; i++) {
        visitor_type(ann, "{'op':'new','game':'baseball','options':{'digits':5}}");
        repeat(stage, ann, 4000, MISS);
        visitor_send(ann, "{'op':'resign'}");
        stage_pass(stage, 2000);
    }
    ck_assert_uint_lt(stage->arcade.saver.waiting_bytes, 3 << 19);
    server_query("ALTER TABLE elsewhere RENAME TO counters");
    stage_pass(stage, 1000);
    ck_assert_str_eq(
        server_query("SELECT value FROM counters WHERE name = 'baseball.digits5.played'"), "20");
}

TEST(an_address_keeps_as_many_guests_who_are_away_as_it_may_have_connections)
{
    Stage *stage = stage_create();
    stage->arcade.limits.address_connections = 3;
    const char *tickets[4];
    for (size_t i = 0; i < COUNT_OF(tickets); i++) {
        Visitor *guest = from(stage, 1);
        tickets[i] = json_text(visitor_ask(guest, "{'op':'ticket'}"), "ticket");
        visitor_leave(guest);
    }
    for (size_t i = 0; i < COUNT_OF(tickets); i++)
        ASSERT_JSON(
            visitor_ask(from(stage, 2 + (int)i), "{'op':'resume','ticket':'%s'}", tickets[i]), "ok",
            "%s", i ? "true" : "false");
}
