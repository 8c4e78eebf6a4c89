// `oraksil migrate`, with old and with large stores.
#include <signal.h>

#include "tests/support/client.h"
#include "tests/support/database.h"

LOCAL_TEST_EACH(an_old_file_is_copied_whole_and_stays_as_it_was, 2)
{
    const char *fixture = FORMAT(SOURCE_ROOT "/tests/fixtures/stores/format-%d", round + 1);
    ck_assert_int_eq(process_run(ARGS("cp", FORMAT("%s.db", fixture), server_store())).status, 0);
    Database *database = database_start();
    Ran ran = oraksil_run(ARGS("migrate", server_store(), database->url));
    ck_assert_msg(ran.status == 0, "%s", ran.err);
    ck_assert_str_eq(server_query("PRAGMA user_version"), FORMAT("%d", round + 1));
    const cJSON *then = json_parse(test_read(FORMAT("%s.json", fixture), NULL));
    const cJSON *now = json_at(
        OK(bot_login(database_node(database, NULL), "첫손님"), "{'op':'export'}"), "export");
    static const char *const parts[] = {"stats", "unfinished", "replays", "standings.1.rating"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        ck_assert_msg(cJSON_Compare(json_at(now, parts[i]), json_at(then, parts[i]), true),
                      "%s differs", parts[i]);
}

static void migrate_within_memory(const char *source, const char *target)
{
    Ran ran =
        process_run(ARGS("prlimit", "--data=150000000", ORAKSIL_BINARY, "migrate", source, target));
    ck_assert_msg(ran.status == 0, "%s", ran.err);
}

LOCAL_TEST(long_replays_are_copied_both_ways_in_little_memory)
{
    Database *database = database_start();
    server_stop(database_node(database, NULL), SIGTERM);
    database_query(database,
                   "INSERT INTO finished_matches SELECT n, 1, n, 'g', 'solo', 'won', 0, 1, 0,"
                   " repeat('x', 2000000) FROM generate_series(1, 150) n;"
                   "INSERT INTO set_aside VALUES (1, 1, 'a'), (1, 1, 'a'), (2, 1, 'b')");
    database_query(database, "CREATE DATABASE other");
    migrate_within_memory(database->url, server_store());
    Database other = {.url = FORMAT("%s&dbname=other", database->url)};
    migrate_within_memory(server_store(), other.url);
    ck_assert_str_eq(
        database_query(
            &other,
            "SELECT sum(length(record)), (SELECT count(*) FROM set_aside) FROM finished_matches"),
        "300000000|3\n");
}
