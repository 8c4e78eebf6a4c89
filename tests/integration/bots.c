// Tokens, words for agents, and the reference bots.
#include <signal.h>
#include <stdlib.h>

#include "tests/support/client.h"

#define LOGIN(bot, secret) ASK(bot, "{'op':'login','name':'robot','password':'%s'}", secret)

LOCAL_TEST(a_token_logs_in_until_it_is_revoked_and_its_account_is_ranked_apart)
{
    Server *server = server_start(NULL);
    Client *owner = bot_register(server, "robot"), *bot = bot_connect(server);
    bot_finish(owner, OK(owner, "{'op':'new','game':'baseball'}"));
    const cJSON *made = OK(owner, "{'op':'token','password':'" PASSWORD "'}");
    const char *token = json_text(made, "token");
    ASSERT_LACKS(server_query("SELECT hash FROM tokens"), token + 4);
    ASSERT_JSON(OK(bot, "{'op':'top','game':'baseball'}"), "boards.0.players", "0");
    bot_accepted(LOGIN(bot, token));
    bot_finish(bot, OK(bot, "{'op':'new','game':'baseball'}"));
    const cJSON *top = OK(bot, "{'op':'top','game':'baseball'}");
    ck_assert(json_bool(top, "bots") && json_int(top, "boards.0.players") == 1);
    ASSERT_JSON(OK(bot, "{'op':'top','game':'baseball','people':true}"), "boards.0.players", "0");
    ASSERT_REFUSED(ASK(bot, "{'op':'delete','password':'%s'}", token), "bad_credentials");
    ASSERT_JSON(OK(bot, "{'op':'revoke','number':%ld}", json_int(made, "number")), "tokens", "[]");
    ASSERT_REFUSED(LOGIN(bot_connect(server), token), "bad_credentials");
}

TEST(an_agent_gets_the_rules_and_the_screen_in_words)
{
    Client *bot = bot_connect(server_any());
    ASSERT_HAS(json_text(OK(bot, "{'op':'rules','game':'baseball'}"), "rules"),
               "A strike is a right digit");
    ASSERT_HAS(json_text(OK(bot, "{'op':'new','game':'rogue','with_text':true}"), "text"),
               "Wave 1 of 10");
    ASSERT_JSON(OK(bot, "{'op':'look'}"), "text", "(missing)");
}

static pid_t start_bot(const Server *server, const char *game, const char *out,
                       const char *const *way)
{
    return process_start(ARGS("python3", "-B", FORMAT(SOURCE_ROOT "/scripts/bots/%s.py", game),
                              "--port", FORMAT("%d", server->json_port), way[0], way[1], way[2]),
                         out, out);
}

LOCAL_TEST_EACH(a_reference_bot_plays_alone_and_in_its_games_own_mode, 3)
{
    const char *game = (const char *[]){"baseball", "hangman", "rogue"}[round],
               *out = test_write("out", "");
    Server *server = server_start(NULL);
    ck_assert_int_eq(process_wait(start_bot(server, game, out, ARGS("solo", "30"))), 0);
    ASSERT_HAS(test_read(out, NULL), "'won'");
    Client *host = bot_connect(server);
    pid_t guest =
        start_bot(server, game, out,
                  ARGS("join", json_text(OK(host, "{'op':'create','game':'%s'}", game), "room")));
    bot_push(host, "room");
    const cJSON *view = json_at(OK(host, "{'op':'start'}"), "view");
    while (strcmp(json_text(view, "status"), "playing") == 0) {
        if (json_bool(view, "your_turn"))
            OK(host, "{'op':'move','move':'%s'}", bot_choose(view, NULL));
        else
            bot_push(host, "update");
        view = json_at(OK(host, "{'op':'look'}"), "view");
    }
    ck_assert_msg(process_wait(guest) == 0, "%s", test_read(out, NULL));
}

LOCAL_TEST(a_reference_bot_finishes_its_arena_batch_across_a_crash)
{
    Server *server = server_start(NULL);
    setenv("ORAKSIL_TOKEN",
           json_text(OK(bot_register(server, "robot"), "{'op':'token','password':'" PASSWORD "'}"),
                     "token"),
           1);
    const char *out = test_write("out", "");
    pid_t bot = start_bot(server, "baseball", out, ARGS("--name", "robot", "arena"));
    AWAIT(strcmp(server_query("SELECT count(*) FROM finished_matches"), "0") != 0);
    server_stop(server, SIGKILL);
    server_start(ARGS("--json-port", FORMAT("%d", server->json_port)));
    ck_assert_msg(process_wait(bot) == 0, "%s", test_read(out, NULL));
    ASSERT_JSON(json_parse(test_read(out, NULL)), "you.matches", "200");
}
