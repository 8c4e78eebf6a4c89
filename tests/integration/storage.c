// Stores that are full, locked, damaged, old or new.
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/client.h"

static sqlite3 *intruder;

static void set_full(const Server *server, bool full)
{
    struct rlimit limit = {full ? 4096 : RLIM_INFINITY, RLIM_INFINITY};
    REQUIRE(prlimit(server->pid, RLIMIT_FSIZE, &limit, NULL) == 0);
}

static void set_locked(const Server *server, bool locked)
{
    (void)server;
    if (!locked) {
        sqlite3_close(intruder);
        return;
    }
    sqlite3_open(server_store(), &intruder);
    sqlite3_busy_timeout(intruder, 30000);
    REQUIRE(sqlite3_exec(intruder, "BEGIN IMMEDIATE", NULL, NULL, NULL) == SQLITE_OK);
}

LOCAL_TEST_EACH(play_goes_on_while_the_store_fails_and_all_is_written_later, 2)
{
    void (*set_failing)(const Server *, bool) = round ? set_locked : set_full;
    Server *server = server_start(NULL);
    Client *bot = bot_register(server, "patient"), *person = person_connect(server);
    person_type(person, "register typist " PASSWORD);
    set_failing(server, true);
    client_send(person, "baseball\r\nresign\r\n");
    ASSERT_JSON(bot_finish(bot, OK(bot, "{'op':'new','game':'baseball'}")), "saved", "false");
    client_until(person, "not on disk yet");
    ASSERT_REFUSED(
        ASK(bot_connect(server), "{'op':'register','name':'late','password':'" PASSWORD "'}"),
        "store_failed");
    ASSERT_REFUSED(ASK(bot, "{'op':'export'}"), "store_failed");
    OK(bot, "{'op':'new','game':'rogue'}");
    client_close(bot);
    ASSERT_JSON(OK(bot_connect(server), "{'op':'stats','name':'patient'}"), "stats.baseball.won",
                "1");

    set_failing(server, false);
    AWAIT(strcmp(server_query("SELECT count(*) FROM open_matches WHERE record LIKE '%rogue%'"),
                 "1") == 0);
    ck_assert_int_eq(test_count(server_log(server), "the store fails"), 1);
    ASSERT_HAS(server_log(server), "the store works again");
    server_stop(server, SIGKILL);
    bot = bot_login(server_start(NULL), "patient");
    ASSERT_JSON(OK(bot, "{'op':'stats'}"), "stats.baseball.won", "1");
    ASSERT_JSON(OK(bot, "{'op':'history','name':'typist'}"), "matches.0.outcome", "'lost'");
}

LOCAL_TEST(stopping_with_a_full_store_says_so)
{
    Server *server = server_start(NULL);
    Client *bot = bot_register(server, "unlucky");
    set_full(server, true);
    OK(bot, "{'op':'new','game':'rogue'}");
    client_close(bot);
    ck_assert_int_eq(server_stop(server, SIGTERM), 1);
    ASSERT_HAS(server_log(server), "results that the store did not take");
}

LOCAL_TEST(edited_data_leaves_a_stored_match_as_it_was)
{
    Server *server = server_start(NULL);
    Client *bot = bot_register(server, "keeper"), *twin = bot_connect(server);
    bot_finish(twin, OK(twin, "{'op':'new','game':'rogue','seed':'kept'}"));
    const cJSON *expected = json_at(OK(twin, "{'op':'look'}"), "history");
    const cJSON *word = json_at(OK(bot, "{'op':'new','game':'hangman'}"), "view");
    OK(bot, "{'op':'new','game':'rogue','seed':'kept'}");
    OK(bot, "{'op':'move','move':'attack'}");
    OK(bot, "{'op':'quit'}");
    server_stop(server, SIGKILL);

    const char *monsters =
        "wave,name,hp,attack,max_attack,defense,luck,attack_weight,special_weight,heal_weight\n";
    for (int wave = 1; wave <= 10; wave++)
        monsters = FORMAT("%s%d,titan,999,99,0,0,0,1,0,0\n", monsters, wave);
    test_write("data/rogue/monsters.csv", monsters);
    test_write("data/hangman/words.csv", "word\nzz\n");
    bot = bot_login(server_start(ARGS("--data", test_path("data"))), "keeper");
    ASSERT_REFUSED(ASK(bot, "{'op':'resign'}"), "no_match"); // of two, neither is guessed at
    bot_finish(bot, OK(bot, "{'op':'play','game':'rogue'}"));
    ck_assert(cJSON_Compare(json_at(OK(bot, "{'op':'look'}"), "history"), expected, true));
    ck_assert(cJSON_Compare(
        json_at(OK(bot, "{'op':'look','match':'%s'}", json_text(word, "match")), "view"), word,
        true));
    ASSERT_JSON(OK(bot, "{'op':'new','game':'rogue'}"), "view.monster.name", "'titan'");
}

LOCAL_TEST(an_unreadable_match_is_set_aside_and_its_player_gets_in)
{
    Server *server = server_start(NULL);
    Client *bot = bot_register(server, "mended");
    static const char *const games[] = {"hangman", "rogue", "baseball", "baseball"};
    for (size_t i = 0; i < COUNT_OF(games); i++)
        OK(bot, "{'op':'new','game':'%s'}", games[i]);
    OK(bot, "{'op':'quit'}");
    client_close(bot);
    server_stop(server, SIGTERM);
    server_query(
        "UPDATE open_matches SET record = substr(record, 1, 50) WHERE record LIKE '%hangman%'");
    server_query("UPDATE open_matches SET record = replace(record, '\"wave\":1,\"round\"', "
                 "'\"wave\":0,\"round\"')");
    server_query("DELETE FROM open_parts WHERE match = (SELECT max(id) FROM open_matches)");

    server = server_start(NULL);
    const cJSON *login =
        OK(bot_connect(server), "{'op':'login','name':'mended','password':'" PASSWORD "'}");
    ASSERT_JSON(login, "set_aside", "3");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(login, "matches")), 1);
    ASSERT_HAS(server_log(server), "-2 cannot be read (\"wave\" is not valid)");
    ck_assert_str_eq(server_query("SELECT count(DISTINCT match) FROM set_aside"), "3");
}

static void overwrite(long offset, const char *bytes, size_t length)
{
    FILE *file = fopen(server_store(), "r+b");
    REQUIRE(file && fseek(file, offset, SEEK_SET) == 0 &&
            fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

LOCAL_TEST_EACH(a_bad_store_stops_the_start_and_is_left_untouched, 5)
{
    static const char *const causes[] = {"newer oraksil", "some other program's", "not a database",
                                         "damaged", "damaged"};
    server_stop(server_start(NULL), SIGTERM);
    if (round < 2)
        server_query(round ? "PRAGMA application_id = 5" : "PRAGMA user_version = 99");
    else if (round < 4)
        overwrite(round == 2 ? 0 : 6 * 8192, "these bytes do not belong here", 30);
    else
        REQUIRE(truncate(server_store(), 5 * 8192) == 0);
    size_t length, length_after;
    const char *before = test_read(server_store(), &length);
    Ran ran = oraksil_run(ARGS("--port", "0", "--store", server_store()));
    ck_assert_int_eq(ran.status, 1);
    ASSERT_HAS(ran.err, causes[round]);
    const char *after = test_read(server_store(), &length_after);
    ck_assert(length == length_after && memcmp(before, after, length) == 0);
}

// Damage that leaves the file's time as it was shows whether the start has read it all.
LOCAL_TEST(a_store_that_is_as_a_clean_stop_left_it_is_not_checked_again)
{
    server_stop(server_start(NULL), SIGTERM);
    long page = strtol(server_query("SELECT rootpage FROM sqlite_master WHERE name = 'set_aside'"),
                       NULL, 10);
    server_stop(server_start(NULL), SIGTERM);
    struct stat file;
    REQUIRE(stat(server_store(), &file) == 0);
    overwrite((page - 1) * 8192, "these bytes do not belong here", 30);
    REQUIRE(utimensat(AT_FDCWD, server_store(), (struct timespec[]){file.st_atim, file.st_mtim},
                      0) == 0);
    server_stop(server_start(NULL), SIGTERM);
    REQUIRE(utimensat(AT_FDCWD, server_store(), NULL, 0) == 0);
    ASSERT_HAS(oraksil_run(ARGS("--port", "0", "--store", server_store())).err, "damaged");
}

LOCAL_TEST(a_backup_of_a_live_store_serves)
{
    Server *server = server_start(NULL);
    Client *bot = bot_register(server, "copied");
    bot_finish(bot, OK(bot, "{'op':'new','game':'baseball'}"));
    const char *copy = test_path("it's a copy.db");
    ck_assert_int_eq(oraksil_run(ARGS("backup", copy, "--store", server_store())).status, 0);
    ASSERT_HAS(oraksil_run(ARGS("backup", copy, "--store", server_store())).err, "exists already");
    ASSERT_HAS(oraksil_run(ARGS("backup", test_path("x"), "--store", test_path("none"))).err,
               "unable to open");
    struct stat status;
    ck_assert(stat(copy, &status) == 0 && (status.st_mode & 0777) == 0600 &&
              access(test_path("x"), F_OK) != 0);
    ASSERT_JSON(OK(bot_login(server_start(ARGS("--store", copy)), "copied"), "{'op':'history'}"),
                "matches.0.outcome", "'won'");
}
