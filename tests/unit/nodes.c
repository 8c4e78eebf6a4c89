// Several nodes under one fake clock. A room on another node must look like one on a player's own.
#include "protocol/message_pack.h"
#include "server/app/registry.h"
#include "server/session/commit_wait.h"
#include "tests/support/sim_bus.h"

typedef struct {
    Sim *a, *b;
} Pair;

static Pair two_nodes(void)
{
    Sim *a = sim_create_node(NULL);
    return (Pair){a, sim_create_node(a)};
}

// From another machine and in the clear, so that an account gets a play key, which needs no hash.
static SimClient *connect_to(Sim *node)
{
    static int count;
    SimClient *client =
        sim_connect_from(node, AUDIENCE_JSON, FORMAT("203.0.113.%d", ++count), false);
    sim_take(client);
    return client;
}

static const char *register_as(SimClient *client, const char *name)
{
    return json_text(sim_ask(client, "{'op':'register','name':'%s'}", name), "key");
}

static SimClient *log_in(Sim *node, const char *name, const char *key)
{
    SimClient *client = connect_to(node);
    sim_send(client, FORMAT("{'op':'login','name':'%s','password':'%s'}", name, key));
    sim_pass(node, 100); // the node that holds it may have to save first
    ASSERT_HAS(buffer_string(&client->received), "\"ok\":true");
    return client;
}

static const char *open_room(SimClient *host, const char *game, const char *mode)
{
    return json_text(sim_ask(host, "{'op':'create','game':'%s','mode':'%s'}", game, mode), "room");
}

static const cJSON *move(SimClient *client, const char *text)
{
    return sim_ask(client, "{'op':'move','move':'%s'}", text);
}

// The host has the first seat, and both secrets are 123.
static void start_duel(SimClient *host, SimClient *guest)
{
    sim_ask(guest, "{'op':'join','room':'%s'}", open_room(host, "baseball", "duel"));
    sim_ask(host, "{'op':'start'}");
    move(host, "123");
    move(guest, "123");
}

// With a mark for each run of digits and capitals, which covers codes, keys and guests' numbers.
static const char *without_names(const char *text)
{
    Buffer plain = {0};
    for (size_t length; *text; text += length ? length : 1) {
        length = strspn(text, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdef");
        buffer_append_char(&plain, (char)(length ? '#' : *text));
    }
    return test_keep(buffer_string(&plain));
}

static const char *type_a_duel(Sim *room_node, Sim *own_node, const char *lang, const char *name)
{
    SimClient *host = connect_to(room_node), *person = sim_connect(own_node, AUDIENCE_PERSON);
    register_as(host, name);
    sim_type(person, FORMAT("lang %s", lang));
    sim_send(person, FORMAT("join %s", open_room(host, "baseball", "duel")));
    sim_settle(own_node);
    sim_ask(host, "{'op':'start'}");
    move(host, "123");
    Buffer seen = {0};
    const char *const lines[] = {"4 5 6", "789",  "hlep", "say 안녕", NULL,
                                 "1 2 4", "look", NULL,   "123",      "leave"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        if (lines[i])
            buffer_append_string(&seen, sim_type(person, lines[i]));
        else
            move(host, "789");
    }
    sim_disconnect(host);
    return test_keep(buffer_string(&seen));
}

TEST_EACH(a_terminal_shows_a_far_room_as_it_does_a_near_one, 2)
{
    Pair nodes = two_nodes();
    const char *lang = round ? "ko" : "en";
    const char *near = type_a_duel(nodes.a, nodes.a, lang, "host1");
    const char *far = type_a_duel(nodes.a, nodes.b, lang, "host2");
    ASSERT_HAS(far, "help");
    ASSERT_HAS(far, round ? "승리" : "You win");
    ck_assert_str_eq(without_names(far), without_names(near));
}

TEST(a_far_reply_has_its_id_its_text_and_its_refusals)
{
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *bob = connect_to(nodes.b);
    start_duel(ann, bob);
    sim_take(bob);
    ASSERT_HAS(sim_type(bob, "{'id':'x','op':'move','move':'456'}"),
               "{\"id\":\"x\",\"ok\":false,\"error\":{\"code\":\"not_your_turn\"");
    move(ann, "456");
    const cJSON *reply = sim_ask(bob, "{'op':'move','move':'123','with_text':true}");
    ASSERT_JSON(reply, "view.status", "'won'");
    ASSERT_HAS(json_text(reply, "text"), "You win");
    ASSERT_JSON(sim_ask(bob, "{'op':'stats'}"), "standings.1.together_won", "1");
    ASSERT_JSON(sim_ask(bob, "{'op':'replay'}"), "moves.3", "'1 123'");
}

TEST(a_long_far_match_is_looked_at_whole_and_in_order)
{
    enum { ROUNDS = 600 };
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *bob = connect_to(nodes.b);
    start_duel(ann, bob);
    for (int i = 0; i < 2 * ROUNDS; i++) {
        size_t mark = test_mark();
        move(i % 2 ? bob : ann, "456");
        sim_take(ann), sim_take(bob);
        test_release(mark);
    }
    sim_pass(nodes.a, 2000);
    size_t renderings = nodes.b->steps[LANE_RENDER];
    const char *both = sim_type(bob, "{'op':'look'}\n{'op':'ping','id':7}");
    ck_assert_int_eq(test_count(both, "\"ev\":\"judged\""), 2 * ROUNDS);
    ASSERT_HAS(both, "}\n{\"id\":7,\"ok\":true}\n");
    ck_assert_uint_gt(nodes.b->steps[LANE_RENDER], renderings);
}

TEST_EACH(a_seat_waits_for_its_player_on_any_node, 4)
{
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *bob = connect_to(round % 2 ? nodes.a : nodes.b);
    const char *key = register_as(bob, "bob");
    start_duel(ann, bob);
    sim_disconnect(bob);
    sim_settle(nodes.a);
    ASSERT_HAS(sim_take(ann), "\"change\":\"away\"");
    bob = log_in(round / 2 ? nodes.a : nodes.b, "bob", key);
    ASSERT_HAS(sim_take(bob), "\"own_secret\":\"123\"");
    ASSERT_HAS(sim_take(ann), "\"change\":\"back\"");
    move(ann, "456");
    ASSERT_JSON(move(bob, "123"), "view.status", "'won'");
    ASSERT_JSON(sim_ask(bob, "{'op':'history'}"), "matches.0.outcome", "'won'");
}

TEST_EACH(a_second_login_takes_the_seat_from_the_first, 4)
{
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *first = connect_to(round % 2 ? nodes.a : nodes.b);
    const char *key = register_as(first, "bob");
    start_duel(ann, first);
    SimClient *second = log_in(round / 2 ? nodes.a : nodes.b, "bob", key);
    ASSERT_HAS(sim_take(first), "\"replaced\"");
    sim_take(second);
    move(ann, "456");
    ASSERT_JSON(move(second, "123"), "view.status", "'won'");
    ASSERT_JSON(sim_ask(second, "{'op':'stats'}"), "standings.1.together_played", "1");
}

TEST(a_guest_who_registers_in_a_far_room_keeps_its_seat_and_its_result)
{
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *bob = connect_to(nodes.b);
    start_duel(ann, bob);
    register_as(bob, "bob");
    move(ann, "456");
    ASSERT_JSON(move(bob, "123"), "view.status", "'won'");
    ASSERT_JSON(sim_ask(ann, "{'op':'stats','name':'bob'}"), "standings.1.together_won", "1");
    ASSERT_JSON(sim_ask(ann, "{'op':'rooms'}"), "rooms.0.players.1.name", "'bob'");
}

TEST_EACH(ignore_and_kick_outlast_registering_and_a_reconnect_to_any_node, 4)
{
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *pest = connect_to(round % 2 ? nodes.a : nodes.b);
    const char *code = open_room(ann, "hangman", "coop");
    const char *name =
        json_text(sim_ask(pest, "{'op':'join','room':'%s'}", code), "players.1.name");
    ASSERT_JSON(sim_ask(ann, "{'op':'ignore','name':'%s'}", name), "ignored", "true");
    ASSERT_JSON(sim_ask(ann, "{'op':'kick','name':'%s'}", name), "ok", "true");
    const char *key = register_as(pest, "pest");
    sim_disconnect(pest);
    sim_pass(nodes.a, 1000);
    pest = log_in(round / 2 ? nodes.a : nodes.b, "pest", key);
    sim_take(pest);
    ASSERT_REFUSED(sim_ask(pest, "{'op':'join','room':'%s'}", code), "kicked");
    name = FORMAT("%s", player_shown_name(ann->session.player).text);
    ASSERT_JSON(sim_ask(pest, "{'op':'tell','name':'%s','text':'psst'}", name), "ok", "true");
    sim_ask(connect_to(nodes.b), "{'op':'tell','name':'%s','text':'hello'}", name);
    const char *heard = sim_take(ann);
    ASSERT_LACKS(heard, "psst");
    ASSERT_HAS(heard, "hello");
}

TEST(the_queue_pairs_across_nodes_and_both_are_rated)
{
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *bob = connect_to(nodes.b);
    register_as(ann, "ann");
    register_as(bob, "bob");
    sim_ask(ann, "{'op':'queue','game':'baseball'}");
    sim_ask(bob, "{'op':'queue','game':'baseball'}");
    ASSERT_HAS(sim_take(bob), "\"rated\":true");
    move(ann, "123"), move(bob, "123");
    move(bob, "123"), move(ann, "456"), move(bob, "123"); // either may have the first seat
    ASSERT_JSON(sim_ask(bob, "{'op':'stats'}"), "standings.1.rating", "1662");
    ASSERT_JSON(sim_ask(bob, "{'op':'stats','name':'ann'}"), "standings.1.rating", "1338");
}

TEST(one_whose_far_rival_has_left_the_queue_waits_on)
{
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *bob = connect_to(nodes.b);
    nodes.b->paused = true;
    sim_ask(ann, "{'op':'queue','game':'rogue'}");
    sim_ask(ann, "{'op':'leave'}");
    nodes.b->paused = false;
    sim_ask(bob, "{'op':'queue','game':'rogue'}");
    ASSERT_JSON(sim_ask(ann, "{'op':'who'}"), "players.1.doing", "'queue'");
    ck_assert(!nodes.a->app.remote.proxies && !nodes.b->app.remote.places);
}

TEST(far_rooms_are_listed_and_watched_and_far_players_followed)
{
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *bob = connect_to(nodes.a), *cat = connect_to(nodes.a);
    SimClient *person = sim_connect(nodes.b, AUDIENCE_PERSON), *fan = connect_to(nodes.b);
    sim_ask(ann, "{'op':'create','game':'baseball','options':{'digits':4}}");
    const cJSON *room = json_at(sim_ask(fan, "{'op':'rooms'}"), "rooms.0");
    ASSERT_JSON(room, "options.digits", "4");
    sim_ask(bob, "{'op':'join','room':'%s'}", json_text(room, "room"));
    sim_ask(ann, "{'op':'start'}");
    ASSERT_HAS(sim_type(person, FORMAT("watch %s", json_text(room, "room"))), "to move");
    register_as(cat, "cat");
    sim_ask(cat, "{'op':'spectators','allowed':true}");
    ASSERT_JSON(sim_ask(fan, "{'op':'watch','name':'cat'}"), "name", "'cat'");
    sim_ask(cat, "{'op':'new','game':'rogue'}");
    ASSERT_HAS(sim_take(fan), "\"ev\":\"appeared\"");
    sim_disconnect(cat);
    sim_settle(nodes.a);
    ASSERT_HAS(sim_take(fan), "watch_ended");
}

TEST(a_dead_nodes_room_is_void_and_a_request_on_its_way_is_answered_here)
{
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *bob = connect_to(nodes.b);
    start_duel(ann, bob);
    sim_take(bob);
    nodes.a->paused = true;
    ck_assert_str_eq(sim_type(bob, "{'op':'resign'}"), "");
    sim_bus_give_up(nodes.a);
    sim_settle(nodes.b);
    const char *told = sim_take(bob);
    ASSERT_HAS(told, "\"voided\":true");
    ASSERT_HAS(told, "\"no_match\"");
    nodes.a->paused = false;
    sim_settle(nodes.a);
    ASSERT_HAS(sim_take(ann), "\"voided\":true");
    ASSERT_JSON(sim_ask(ann, "{'op':'who'}"), "count", "2");
}

TEST(a_node_that_is_cut_off_refuses_far_requests_and_stops_far_clocks)
{
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *bob = connect_to(nodes.b);
    start_duel(ann, bob);
    move(ann, "456");
    sim_bus_cut(nodes.a, true);
    sim_bus_cut(nodes.b, true);
    sim_pass(nodes.a, 100000);
    ASSERT_REFUSED(move(bob, "123"), "store_failed");
    sim_bus_cut(nodes.a, false);
    sim_bus_cut(nodes.b, false);
    sim_settle(nodes.a);
    ASSERT_JSON(move(bob, "123"), "view.status", "'won'");
}

TEST(a_far_result_that_is_not_on_disk_says_so)
{
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *bob = connect_to(nodes.b);
    register_as(bob, "bob");
    start_duel(ann, bob);
    sim_take(bob);
    nodes.a->stalled[LANE_STORE] = true;
    ck_assert_str_eq(sim_type(bob, "{'op':'resign'}"), "");
    sim_pass(nodes.a, COMMIT_WAIT_MOST_MS);
    ASSERT_HAS(sim_take(bob), ",\"saved\":false}\n");
}

TEST(no_two_types_that_travel_have_the_same_name_and_row)
{
    Span types = registry_node_types();
    const Message *const *type = types.items;
    for (size_t i = 1; i < types.count; i++)
        ck_assert_msg(message_compare_types(&type[i - 1], &type[i]) < 0 ||
                          type[i - 1]->fields == type[i]->fields,
                      "%s, %s", type[i]->name, type[i]->row);
}

TEST(a_packed_message_that_does_not_fit_is_refused)
{
    const char *const texts[] = {"",
                                 "[]",
                                 "[\"nothing\",\"node\",{}]",
                                 "[\"end\",\"node\",{\"later\":true}]",
                                 "[\"end\",\"node\",7]",
                                 "[\"report\",\"node\",{\"place\":[{},{}]}]",
                                 "[\"update\",\"push.update\",{\"events\":[[\"x\",\"y\",{}]]}]"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        MessageCopy copy = message_unpack(texts[i], registry_node_types());
        ck_assert_msg(!copy.value.message, "%s", texts[i]);
        message_copy_fini(&copy);
    }
}

TEST_EACH(a_request_on_its_way_does_not_wait_out_an_outage_and_gets_one_reply, 2)
{
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *bob = connect_to(nodes.b);
    const char *code = json_text(sim_ask(ann, "{'op':'create','game':'baseball'}"), "room");
    const char *request = FORMAT("{'op':'join','room':'%s'}", code);
    if (round) {
        sim_ask(bob, "%s", request);
        sim_ask(ann, "{'op':'start'}");
        request = "{'op':'move','move':'123'}";
    }
    sim_take(bob);
    sim_feed(bob, FORMAT("%s\n", json_quotes(FORMAT("%s", request))), strlen(request) + 1);
    sim_bus_cut(nodes.b, true);
    sim_pass(nodes.b, 1000);
    ASSERT_REFUSED(json_parse(sim_take(bob)), "store_failed");
    ASSERT_JSON(sim_ask(bob, "{'op':'new','game':'rogue'}"), "ok", "true");
    sim_bus_cut(nodes.b, false);
    sim_pass(nodes.b, 1000);
    const char *later = sim_take(bob);
    ASSERT_LACKS(later, "\"ok\":");
    if (round)
        ASSERT_HAS(later, "\"own_secret\":\"123\"");
    ASSERT_JSON(sim_ask(bob, "{'op':'leave'}"), "ok", round ? "true" : "false");
    ASSERT_JSON(sim_ask(ann, "{'op':'rooms'}"), "rooms.0.players.1", "(missing)");
}

TEST(a_guest_who_leaves_a_far_race_early_has_it_in_its_history_after_registering)
{
    Pair nodes = two_nodes();
    SimClient *ann = connect_to(nodes.a), *bob = connect_to(nodes.b);
    const char *code =
        json_text(sim_ask(ann, "{'op':'create','game':'hangman','mode':'race'}"), "room");
    sim_ask(bob, "{'op':'join','room':'%s'}", code);
    sim_ask(ann, "{'op':'bot'}");
    sim_ask(ann, "{'op':'start'}");
    sim_ask(bob, "{'op':'leave'}");
    register_as(bob, "bob");
    const cJSON *history = sim_ask(bob, "{'op':'history'}");
    ASSERT_JSON(history, "matches.0.outcome", "'lost'");
    ASSERT_REFUSED(sim_ask(bob, "{'op':'replay'}"), "sealed");
    ASSERT_LACKS(json_print(sim_ask(bob, "{'op':'look','match':'%s'}",
                                    json_text(history, "matches.0.match"))),
                 "\"word\"");
}

TEST(wrong_passwords_count_on_every_node)
{
    Pair nodes = two_nodes();
    nodes.a->app.runtime.limits.account_failures = nodes.b->app.runtime.limits.account_failures = 3;
    sim_ask(sim_connect(nodes.a, AUDIENCE_JSON),
            "{'op':'register','name':'ann','password':'right one'}");
    const char *guess = "{'op':'login','name':'ann','password':'wrong one'}";
    SimClient *first = sim_connect_from(nodes.a, AUDIENCE_JSON, "203.0.113.1", true);
    for (int i = 0; i < 3; i++)
        ASSERT_REFUSED(sim_ask(first, "%s", guess), "bad_credentials");
    ASSERT_REFUSED(
        sim_ask(sim_connect_from(nodes.b, AUDIENCE_JSON, "203.0.113.1", true), "%s", guess),
        "rate_limited");
}
