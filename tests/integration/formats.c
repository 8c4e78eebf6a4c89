// A store of each released format opens whole. Beside each is the export that it gave when made.
#include "tests/support/client.h"

static const char *const formats[] = {"1", "2"};

LOCAL_TEST_EACH(an_old_store_opens_whole_and_its_matches_go_on, COUNT_OF(formats))
{
    const char *stem = FORMAT(SOURCE_ROOT "/tests/fixtures/stores/format-%s", formats[round]);
    ck_assert_int_eq(process_run(ARGS("cp", FORMAT("%s.db", stem), server_store())).status, 0);
    const cJSON *then = json_parse(test_read(FORMAT("%s.json", stem), NULL)), *item;
    Client *bot = bot_login(server_start(NULL), "첫손님");
    const cJSON *now = json_at(OK(bot, "{'op':'export'}"), "export");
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
    cJSON_ArrayForEach (item, json_at(then, "unfinished"))
        bot_finish(bot, OK(bot, "{'op':'look','match':'%s'}", json_text(item, "view.match")));
    ASSERT_JSON(OK(bot, "{'op':'top','game':'baseball'}"), "boards.1.you.rank", "1");
}
