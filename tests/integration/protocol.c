// The JSON interface, as a bot meets it.
#include "tests/support/client.h"

LOCAL_TEST(the_json_port_says_hello_first)
{
    Server *server = server_start(NULL);
    const char *line = client_until(client_connect(server, server->json_port), "\n");
    ASSERT_HAS(line, "{\"ev\":\"hello\",\"protocol\":1,");
    ASSERT_HAS(line, "\"games\":[\"hangman\",\"baseball\",\"rogue\"");
    ASSERT_JSON(json_parse(line), "limits.line_bytes", "8192");
}

TEST(a_brace_on_the_main_port_gets_only_json)
{
    const char *output =
        client_script(server_any(), "{\"op\":\"ping\"}\n\n \r\n{\"id\":\"last\",\"op\":\"ping\"}");
    ck_assert_int_eq(strncmp(output, "{\"ev\":\"hello\"", 13), 0);
    ck_assert_str_eq(strchr(output, '\n'), "\n{\"ok\":true}\n{\"id\":\"last\",\"ok\":true}\n");
}

TEST(a_late_first_object_still_switches_to_json)
{
    Server *server = server_any();
    Client *client = client_connect(server, server->port);
    client_until(client, PROMPT);
    client_send(client, "{\"id\":7,\"op\":\"ping\"}\r\n");
    ASSERT_HAS(client_until(client, "{\"id\":7,\"ok\":true}\n"), "\n{\"ev\":\"hello\"");
    ASSERT_JSON(ASK(client, "{'id':8,'op':'ping'}"), "", "{'id':8,'ok':true}");
}

TEST(a_match_has_the_documented_shape)
{
    Client *bot = bot_connect(server_any());
    const cJSON *reply = OK(bot, "{'id':1,'op':'new','game':'baseball'}");
    const char *match = json_text(reply, "view.match");
    ASSERT_JSON(
        reply, "view",
        "{'match':'%s','game':'baseball','turn':0,'status':'playing','your_turn':true,'tries':0}",
        match);
    reply = bot_finish(bot, reply);
    ASSERT_JSON(reply, "events.0", "{'ev':'judged','seat':0,'guess':'%s','strikes':3,'balls':0}",
                json_text(reply, "view.secret"));
    ASSERT_JSON(reply, "events.1.outcome", "'won'");
    ASSERT_JSON(reply, "view.your_turn", "false");
    ASSERT_REFUSED(ASK(bot, "{'op':'move','move':'123'}"), "game_over");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(OK(bot, "{'op':'look'}"), "history")),
                     json_int(reply, "view.tries") + 2);
}

TEST(each_bad_request_gets_one_refusal_that_names_it)
{
    static const char *const cases[][3] = {
        {"{'op':'ping'} x", "bad_json", ""},
        {"{'op':'move','move':'123\\u0000x'}", "bad_json", ""},
        {"{'op':'\xff'}", "bad_json", ""},
        {"['ping']", "bad_request", "object"},
        {"{'OP':'ping'}", "bad_request", "op"},
        {"{'op':'ping','op':'quit'}", "bad_request", "op"},
        {"{'op':'ping','extra':1}", "bad_request", "extra"},
        {"{'op':'ping','id':1.5}", "bad_request", "id"},
        {"{'op':'ping','id':2147483648}", "bad_request", "id"},
        {"{'op':'ping','id':1e999}", "bad_request", "id"},
        {"{'op':'dance'}", "unknown_op", "dance"},
        {"{'op':'new'}", "bad_request", "game"},
        {"{'op':'new','game':'chess'}", "unknown_game", "chess"},
        {"{'op':'new','game':'baseball','seed':5}", "bad_request", "seed"},
        {"{'op':'new','game':'baseball','options':[]}", "bad_request", "options"},
        {"{'op':'new','game':'baseball','options':{'digits':6}}", "bad_request", "3 to 5"},
        {"{'op':'new','game':'baseball','options':{'digits':1e999}}", "bad_request", "digits"},
        {"{'op':'new','game':'baseball','options':{'zero':1}}", "bad_request", "zero"},
        {"{'op':'new','game':'baseball','options':{'zero':true,'zero':false}}", "bad_request",
         "twice"},
        {"{'op':'new','game':'hangman','options':{'level':'mean'}}", "bad_request",
         "easy, normal, hard"},
        {"{'op':'new','game':'rogue','options':{'level':'easy'}}", "bad_request", "level"},
        {"{'op':'move','move':123}", "bad_request", "move"},
        {"{'op':'move','move':'123','turn':-1}", "bad_request", "turn"},
        {"{'op':'move','move':'123'}", "no_match", ""},
        {"{'op':'look','match':'99999999999999999999-1'}", "no_match", ""},
        {"{'op':'stats','name':'nobody-at-all'}", "no_player", "nobody-at-all"},
        {"{'op':'logout'}", "login_required", ""},
    };
    Client *bot = bot_connect(server_any());
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const cJSON *reply = ASK(bot, "%s", cases[i][0]);
        ASSERT_REFUSED(reply, cases[i][1]);
        ASSERT_HAS(json_text(reply, "error.message"), cases[i][2]);
    }
    ASSERT_REFUSED(ASK(bot, "{'op':'ping','id':'%0*d'}", 9000, 0), "line_too_long");
    ASSERT_JSON(ASK(bot, "{'id':2147483647,'op':'ping'}"), "", "{'id':2147483647,'ok':true}");
    ASSERT_JSON(ASK(bot, "{'op':'dance','id':'a\\\\b'}"), "id", "'a\\\\b'");
}

TEST(a_retried_move_is_not_played_twice)
{
    Client *bot = bot_connect(server_any());
    OK(bot, "{'op':'new','game':'rogue'}");
    OK(bot, "{'op':'move','move':'heal','turn':0}");
    ASSERT_REFUSED(ASK(bot, "{'op':'move','move':'heal','turn':0}"), "stale_turn");
    ASSERT_REFUSED(ASK(bot, "{'op':'move','move':'next','turn':1}"), "illegal_move");
    ASSERT_JSON(OK(bot, "{'op':'look'}"), "view.turn", "1");
}

TEST(a_connection_holds_256_matches_that_nobody_else_can_touch)
{
    Server *server = server_any();
    Client *bot = bot_connect(server);
    const char *first = json_text(OK(bot, "{'op':'new','game':'hangman'}"), "view.match");
    for (int i = 1; i < 256; i++)
        OK(bot, "{'op':'new','game':'baseball'}");
    ASSERT_REFUSED(ASK(bot, "{'op':'new','game':'baseball'}"), "too_many_matches");
    ASSERT_REFUSED(ASK(bot_connect(server), "{'op':'move','move':'e','match':'%s'}", first),
                   "no_match");
    OK(bot, "{'op':'move','move':'e','match':'%s'}", first);
    ASSERT_JSON(OK(bot, "{'op':'resign'}"), "view.match", "'%s'", first);
    OK(bot, "{'op':'new','game':'baseball'}");
    ASSERT_REFUSED(ASK(bot, "{'op':'resign','match':'%s'}", first), "game_over");
}

TEST(a_seed_gives_the_same_match_and_counts_toward_nothing)
{
    Server *server = server_any();
    const char *histories[2];
    for (int i = 0; i < 2; i++) {
        Client *bot = bot_connect(server);
        const char *before = json_print(OK(bot, "{'op':'stats'}"));
        bot_finish(bot, OK(bot, "{'op':'new','game':'rogue','seed':'같은 판'}"));
        histories[i] = json_print(json_at(OK(bot, "{'op':'look'}"), "history"));
        ck_assert_str_eq(json_print(OK(bot, "{'op':'stats'}")), before);
    }
    ck_assert(strcmp(histories[0], histories[1]) == 0);
}

TEST(pipelined_requests_stay_in_order_across_a_slow_one)
{
    Client *bot = bot_connect(server_any());
    Buffer requests = {0};
    for (int i = 0; i < 3000; i++)
        buffer_printf(&requests,
                      i == 500 ? "{'id':%d,'op':'register','name':'%s','password':'" PASSWORD "'}\n"
                               : "{'id':%d,'op':'ping'}%.0s\n",
                      i, bot_unique_name());
    client_send(bot, json_quotes(test_keep(buffer_string(&requests))));
    for (int i = 0; i < 3000; i++)
        REQUIRE(json_int(bot_accepted(bot_reply(bot)), "id") == i);
    OK(bot, "{'op':'quit'}");
    ck_assert_str_eq(client_rest(bot), "");
}
