// What released servers stored still opens, and still plays out with the same dice. Beside each
// store is the export that it gave when made.
#include "server/games/registry.h"
#include "tests/support/client.h"

static const char *const formats[] = {"1", "2"};

static const char *verify(const char *path)
{
    Ran ran = oraksil_run(ARGS("verify", path));
    ck_assert_msg(ran.status == 0, "%.2000s%s", ran.out, ran.err);
    return ran.out;
}

LOCAL_TEST_EACH(an_old_store_opens_whole_and_its_matches_go_on, COUNT_OF(formats))
{
    const char *stem = FORMAT(SOURCE_ROOT "/tests/fixtures/stores/format-%s", formats[round]);
    ck_assert_int_eq(process_run(ARGS("cp", FORMAT("%s.db", stem), server_store())).status, 0);
    const cJSON *then = json_parse(test_read(FORMAT("%s.json", stem), NULL)), *item;
    Client *bot = bot_login(server_start(NULL), "첫손님");
    const cJSON *now = json_at(OK(bot, "{'op':'export'}"), "export");
    // The one match that had a hint is now marked.
    int hinted = 0;
    cJSON_ArrayForEach (item, json_at(now, "history")) {
        hinted += json_at(item, "hinted") != NULL;
        cJSON_DeleteItemFromObject((cJSON *)item, "hinted");
    }
    ck_assert_int_eq(hinted, round);
    static const char *const parts[] = {
        "name", "stats", "unfinished", "history", "standings.1.rating", "standings.0.score"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        ck_assert_msg(cJSON_Compare(json_at(now, parts[i]), json_at(then, parts[i]), true),
                      "%s differs", parts[i]);
    cJSON_ArrayForEach (item, json_at(then, "replays")) {
        const cJSON *replay = OK(bot, "{'op':'replay','match':'%s'}", json_text(item, "match"));
        ck_assert_int_eq(cJSON_GetArraySize(json_at(replay, "events")),
                         cJSON_GetArraySize(json_at(item, "events")));
    }
    verify(FORMAT("%s.json", stem));
    cJSON_ArrayForEach (item, json_at(then, "unfinished")) {
        bot_finish(bot, OK(bot, "{'op':'look','match':'%s'}", json_text(item, "view.match")));
        if (!json_at(item, "view.mode"))
            verify(test_write("resumed.json", json_print(OK(bot, "{'op':'replay'}"))));
    }
    ASSERT_JSON(OK(bot, "{'op':'top','game':'baseball'}"), "boards.1.you.rank", "1");
}

LOCAL_TEST_EACH(recorded_matches_of_each_mode_play_out_as_they_did, game_count)
{
    const Game *game = games[round];
    const char *path = FORMAT(SOURCE_ROOT "/tests/fixtures/replays/%s.jsonl", game->name);
    const char *records = test_read(path, NULL);
    ck_assert_int_eq(test_count(verify(path), ": verified"), test_count(records, "\n"));
    for (Mode mode = MODE_PRACTICE; mode_names[mode]; mode++)
        if (game_mode(game, mode))
            ck_assert_msg(strstr(records, FORMAT("\"mode\":\"%s\"", mode_names[mode])),
                          "%s has no %s", path, mode_names[mode]);
}
