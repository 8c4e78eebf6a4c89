// One address asks for far more than its share, within the default limits, and the others play on.
#include <signal.h>

#include "tests/support/flood.h"
#include "tests/support/web.h"

enum { FLOODER = 1, STRANGER = 2 };

#define REGISTER "{'op':'register','name':'ann','password':'" PASSWORD "'}"

LOCAL_TEST(abandoned_reviews_keep_nobody_from_a_hint_nor_the_server_from_stopping)
{
    Server *server = server_start(ARGS(BEHIND_PROXY));
    Client *ann = flood_connect(server, FLOODER);
    OK(ann, REGISTER);
    OK(ann, LONG_MATCH);
    flood_repeat(ann, 300, MISS);
    const char *match = json_text(OK(ann, "{'op':'resign'}"), "view.match");
    for (int i = 0; i < 520; i++) {
        size_t mark = test_mark();
        Client *bot = flood_connect(server, FLOODER);
        bot_send(bot, "{'op':'review','match':'%s'}", match);
        OK(ann, "{'op':'tokens'}"); // by which time the store has found the match
        flood_abandon(bot);
        test_release(mark);
    }
    Client *stranger = flood_connect(server, STRANGER);
    OK(stranger, "{'op':'new','game':'hangman'}");
    OK(stranger, "{'op':'hint'}");
    ASSERT_JSON(OK(ann, "{'op':'review'}"), "turns.299.number", "300");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

LOCAL_TEST(an_address_cannot_leave_more_rooms_of_bots_than_it_may_have_connections)
{
    Server *server = server_start(ARGS(BEHIND_PROXY));
    for (int i = 0; i < 600; i++) {
        size_t mark = test_mark();
        Client *bot = flood_connect(server, FLOODER);
        flood_repeat(bot, 1,
                     "{'op':'ticket'}\n"
                     "{'op':'create','game':'rogue','mode':'race','options':{'endless':true}}");
        flood_repeat(bot, 7, "{'op':'bot','strength':'hard'}");
        REQUIRE(!flood_repeat(bot, 1, "{'op':'start'}\n{'op':'resign'}"));
        test_release(mark);
    }
    AWAIT(web_metric(server, "connections") == 0);
    ck_assert_int_le(web_metric(server, "rooms"), 200);
}

LOCAL_TEST(a_stranger_reads_and_saves_while_a_large_account_is_loaded_many_times)
{
    Server *server = server_start(ARGS(BEHIND_PROXY));
    Client *ann = flood_connect(server, FLOODER), *bob = flood_connect(server, STRANGER), *all[12];
    OK(bob, "{'op':'register','name':'bob','password':'" PASSWORD "'}");
    OK(ann, REGISTER);
    ck_assert_int_eq(flood_long_matches(ann, 40), 40);
    const char *ticket = json_text(OK(ann, "{'op':'ticket'}"), "ticket");
    OK(ann, "{'op':'logout'}");
    for (size_t i = 0; i < COUNT_OF(all); i++)
        all[i] = bot_send(flood_connect(server, FLOODER), "{'op':'resume','ticket':'%s'}", ticket);
    for (int i = 0; i < 3; i++)
        OK(bob, "{'op':'top'}");
    OK(bob, "{'op':'new','game':'hangman'}");
    ASSERT_LACKS(json_print(OK(bob, "{'op':'resign'}")), "saved");
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        ck_assert(!flood_has_reply(all[i]));
        flood_abandon(all[i]);
    }
    const cJSON *back = OK(ann, "{'op':'resume','ticket':'%s'}", ticket);
    ASSERT_JSON(back, "matches.39.turn", "4999");
}

LOCAL_TEST_EACH(a_flood_of_tickets_and_matches_costs_nobody_else_theirs, 2)
{
    Server *server = server_start(ARGS(BEHIND_PROXY));
    Client *guest = flood_connect(server, STRANGER);
    const char *ticket = json_text(OK(guest, "{'op':'ticket'}"), "ticket");
    flood_repeat(guest, 3, "{'op':'new','game':'baseball'}");
    for (int i = 0; i < 10001; i++) {
        size_t mark = test_mark();
        Client *bot = flood_connect(server, FLOODER);
        flood_repeat(bot, round ? 10 : 1, "{'op':'ticket'}\n{'op':'new','game':'baseball'}");
        flood_abandon(bot);
        test_release(mark);
    }
    if (!round) {
        client_close(guest);
        AWAIT(web_metric(server, "connections") == 0);
        OK(guest = flood_connect(server, STRANGER), "{'op':'resume','ticket':'%s'}", ticket);
    }
    OK(guest, "{'op':'new','game':'hangman'}");
}

LOCAL_TEST_EACH(guessing_room_codes_is_limited_for_the_address_and_gives_nothing_away, 2)
{
    const char *op = round ? "watch" : "join";
    Server *server = server_start(ARGS(BEHIND_PROXY));
    const char *private = json_text(
        OK(flood_connect(server, 3), "{'op':'create','game':'rogue','private':true}"), "room");
    const char *public =
        json_text(OK(flood_connect(server, 3), "{'op':'create','game':'rogue'}"), "room");
    flood_repeat(flood_connect(server, FLOODER), 100, FORMAT("{'op':'%s','room':'AAAA'}", op));
    Client *guesser = flood_connect(server, FLOODER), *friend = flood_connect(server, STRANGER);
    ASSERT_JSON(ASK(guesser, "{'op':'%s','room':'%s'}", op, private), "error.limit",
                "'room_codes'");
    OK(guesser, "{'op':'%s','room':'%s'}", op, public);
    ck_assert_int_eq(
        flood_repeat(friend, 30, FORMAT("{'op':'%s','room':'%s'}\n{'op':'leave'}", op, private)),
        0);
    ck_assert_uint_eq(strlen(private), 8);
}
