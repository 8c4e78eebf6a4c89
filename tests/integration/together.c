// Each mode to its end, between a terminal and a JSON bot.
#include "tests/support/client.h"

static const char *const modes[][2] = {{"baseball", "duel"}, {"hangman", "coop"},
                                       {"rogue", "party"},   {"baseball", "race"},
                                       {"hangman", "race"},  {"rogue", "race"}};

// Types a line, and reads to the answer of a ping behind it, since pushes bring prompts too.
static const char *type(Client *person, const char *line)
{
    client_send(person, FORMAT("%s\r\nping\r\n", line));
    return without_colors(client_until(person, "Pong."));
}

LOCAL_TEST_EACH(a_person_and_a_bot_play_to_the_end_and_the_replay_verifies, COUNT_OF(modes))
{
    Server *server = server_start(NULL);
    Client *person = person_connect(server), *bot = bot_register(server, "robot");
    const char *card = type(person, FORMAT("create %s %s", modes[round][0], modes[round][1]));
    OK(bot, "{'op':'join','room':'%.4s'}", strstr(card, "Room ") + strlen("Room "));
    ASSERT_HAS(type(person, "start"), "robot joined the room");
    const cJSON *look;
    for (int turn = 0;
         strcmp(json_text(look = OK(bot, "{'op':'look'}"), "view.status"), "playing") == 0;
         turn++) {
        const cJSON *view = json_at(look, "view");
        cJSON *own = (cJSON *)json_parse("[]");
        const cJSON *event;
        cJSON_ArrayForEach (event, json_at(look, "history"))
            if (json_at(event, "guess") && json_int(event, "seat") == 1)
                cJSON_AddItemToArray(own, cJSON_Duplicate(event, true));
        if (json_bool(view, "your_turn"))
            OK(bot, "{'op':'move','move':'%s'}", bot_choose(view, own));
        else
            type(person, json_at(view, "mask")   ? FORMAT("%c", 'a' + turn % 26)
                         : json_at(view, "wave") ? "1"
                                                 : "9 8 7");
    }
    ASSERT_HAS(type(person, "look"), "1  Hangman");
    Ran ran = oraksil_run(
        ARGS("verify", test_write("replay.json", json_print(OK(bot, "{'op':'replay'}")))));
    ck_assert_msg(ran.status == 0, "%s%s", ran.out, ran.err);
    ran = oraksil_run(
        ARGS("verify", test_write("export.json", json_print(OK(bot, "{'op':'export'}")))));
    ASSERT_HAS(ran.out, FORMAT(": verified (%s, %s)", modes[round][0], modes[round][1]));
}

TEST(a_challenge_starts_when_it_is_taken_up_and_login_returns_the_seat)
{
    Server *server = server_any();
    const char *name = bot_unique_name();
    Client *rival = bot_register(server, name), *guest = bot_connect(server);
    OK(guest, "{'op':'challenge','name':'%s'}", name);
    OK(rival, "{'op':'join','room':'%s'}", json_text(bot_push(rival, "challenged"), "room"));
    ASSERT_JSON(bot_push(guest, "update"), "view.mode", "'duel'");
    client_close(rival);
    ASSERT_JSON(bot_push(guest, "room"), "change", "'away'");
    rival = bot_connect(server);
    ASSERT_JSON(OK(rival, "{'op':'login','name':'%s','password':'" PASSWORD "'}", name),
                "matches.0.seat", "1");
    OK(rival, "{'op':'move','move':'123'}");
    client_close(guest);
    ASSERT_JSON(bot_push(rival, "update"), "events.-1.reason", "'forfeit'");
}
