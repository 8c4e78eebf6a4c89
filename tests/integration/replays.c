// Replays, their proof, and the rest of an account's life.
#include <signal.h>
#include <sodium.h>

#include "common/random.h"
#include "tests/support/client.h"

TEST(the_key_at_the_end_is_the_one_sealed_at_the_start)
{
    Client *bot = bot_connect(server_any());
    const cJSON *started = OK(bot, "{'op':'new','game':'hangman'}");
    Key key, hash, sealed;
    ck_assert(random_key_from_hex(json_text(bot_finish(bot, started), "events.-1.key"), &key));
    ck_assert(random_key_from_hex(json_text(started, "events.0.key_hash"), &sealed));
    crypto_hash_sha256(hash.bytes, key.bytes, sizeof key);
    ck_assert_mem_eq(&hash, &sealed, sizeof hash);
}

TEST(history_lists_and_replay_shows_what_was_played)
{
    Server *server = server_any();
    const char *name = bot_unique_name();
    Client *bot = bot_connect(server), *stranger = bot_connect(server);
    const cJSON *view = json_at(bot_finish(bot, OK(bot, "{'op':'new','game':'baseball'}")), "view");
    const cJSON *played = json_at(OK(bot, "{'op':'look'}"), "history"),
                *as_guest = OK(bot, "{'op':'history'}");
    ASSERT_JSON(as_guest, "matches.0.tries", "%ld", json_int(view, "tries"));
    OK(bot, "{'op':'register','name':'%s','password':'" PASSWORD "'}", name);
    ck_assert(cJSON_Compare(json_at(OK(stranger, "{'op':'history','name':'%s'}", name), "matches"),
                            json_at(as_guest, "matches"), true));
    const cJSON *replay = OK(stranger, "{'op':'replay','match':'%s'}", json_text(view, "match"));
    ck_assert(cJSON_Compare(json_at(replay, "events"), played, true) &&
              cJSON_Compare(replay, OK(bot, "{'op':'replay'}"), true));
    const char *open = json_text(OK(bot, "{'op':'new','game':'hangman'}"), "view.match");
    ASSERT_REFUSED(ASK(bot, "{'op':'replay','match':'%s'}", open), "not_finished");
    ASSERT_REFUSED(ASK(stranger, "{'op':'replay','match':'%s'}", open), "no_match");
    ASSERT_HAS(client_script(server, FORMAT("replay %s\n", json_text(view, "match"))),
               FORMAT("%s: 3 strikes, 0 balls", json_text(view, "secret")));
}

static Ran verify_changed(const cJSON *record, const char *parent, const char *member,
                          const char *json)
{
    const cJSON *copy = json_parse(json_print(record));
    cJSON_ReplaceItemInObject((cJSON *)json_at(copy, parent), member, cJSON_Parse(json));
    Ran ran = oraksil_run(ARGS("verify", test_write("changed.json", json_print(copy))));
    ck_assert_int_eq(ran.status, 1);
    return ran;
}

LOCAL_TEST(verify_accepts_an_export_and_finds_each_forgery)
{
    Client *bot = bot_register(server_start(NULL), "honest");
    bot_finish(bot, OK(bot, "{'op':'new','game':'rogue'}"));
    bot_finish(bot, OK(bot, "{'op':'new','game':'hangman','options':{'level':'hard'}}"));
    OK(bot, "{'op':'new','game':'baseball','options':{'digits':5},'seed':'s'}");
    OK(bot, "{'op':'move','move':'12345'}");
    OK(bot, "{'op':'resign'}");
    const cJSON *record = OK(bot, "{'id':1,'op':'replay'}");
    OK(bot, "{'op':'new','game':'hangman'}");
    const cJSON *export = OK(bot, "{'op':'export'}");
    ASSERT_LACKS(json_print(export), "argon2");
    ASSERT_LACKS(json_print(json_at(export, "export.unfinished")), "\"key\"");
    ASSERT_LACKS(json_print(json_at(export, "export.unfinished")), "\"word\"");

    const char *files[] = {
        FORMAT("{\"ev\":\"hello\"}\r\nlobby> %s\r\n", json_print(export)),
        FORMAT("\ufeff%s", (char *)test_keep(cJSON_Print(json_at(export, "export"))))};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Ran ran = oraksil_run(ARGS("verify", test_write("export.json", files[i])));
        ck_assert(ran.status == 0 && test_count(ran.out, ": verified") == 3);
    }
    ck_assert_int_eq(oraksil_run(ARGS("verify", test_write("one.json", json_print(record)))).status,
                     0);
    ASSERT_HAS(verify_changed(record, "events.1", "strikes", "5").out, "event 2 is not");
    ASSERT_HAS(verify_changed(record, "", "moves", "[\"11111\"]").out, "move 1 is not legal");
    ASSERT_HAS(verify_changed(record, "", "key", FORMAT("\"%064d\"", 1)).out,
               "does not fit its key");
    ASSERT_HAS(verify_changed(record, "", "answer", "\"00000\"").out, "its answer");
    ASSERT_HAS(verify_changed(record, "", "rules_version", "7").out,
               "version 7 of the baseball rules");
    ASSERT_HAS(verify_changed(record, "", "data", "\"other\"").out, "--data");
    ASSERT_HAS(oraksil_run(ARGS("verify", test_write("empty.json", "{}"))).err,
               "no finished match");
}

TEST(a_password_changes_only_with_the_old_one)
{
    Server *server = server_any();
    const char *name = bot_unique_name();
    Client *bot = bot_register(server, name), *person = person_connect(server);
    ASSERT_REFUSED(ASK(bot, "{'op':'password','password':'guess','new_password':'second one'}"),
                   "bad_credentials");
    OK(bot, "{'op':'password','password':'" PASSWORD "','new_password':' second\\tone '}");
    ASSERT_HAS(person_type(person, FORMAT("login %s " PASSWORD, name)), "is wrong");
    person_type(person, FORMAT("login %s second one", name));
    ASSERT_HAS(person_type(person, "password\r\nsecond one\r\n" PASSWORD "\r\n" PASSWORD),
               "is changed");
    bot_login(server, name);
}

LOCAL_TEST(deleting_an_account_leaves_nothing_and_frees_its_name)
{
    Server *server = server_start(NULL);
    Client *bot = bot_register(server, "leaver");
    bot_finish(bot, OK(bot, "{'op':'new','game':'baseball'}"));
    ASSERT_REFUSED(ASK(bot, "{'op':'delete','password':'guess'}"), "bad_credentials");
    OK(bot, "{'op':'new','game':'rogue'}");
    OK(bot, "{'op':'delete','password':'" PASSWORD "'}");
    ASSERT_JSON(OK(bot, "{'op':'top','game':'baseball'}"), "boards.0.players", "0");
    ASSERT_JSON(OK(bot_register(server, "leaver"), "{'op':'stats'}"), "stats.baseball.played", "0");
    server_stop(server, SIGTERM);
    static const char *const tables[] = {"counters", "open_matches", "open_parts",
                                         "finished_matches", "scores"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        ck_assert_str_eq(server_query(FORMAT("SELECT count(*) FROM %s", tables[i])), "0");
}

TEST_EACH(the_record_pages_fit_the_screen, 2)
{
    static const char *const lines[] = {"daily baseball",
                                        "123",
                                        "resign",
                                        "daily baseball",
                                        "daily rogue",
                                        "resign",
                                        "daily rogue",
                                        "daily hangman",
                                        "resign",
                                        "replay",
                                        "history",
                                        "history page=2",
                                        "top",
                                        "top rogue",
                                        "stats",
                                        "badges",
                                        "badges hangman",
                                        "badges baseball",
                                        "badges rogue",
                                        "help records",
                                        "help together",
                                        "help company",
                                        "who",
                                        "rooms",
                                        "rogue",
                                        "hint",
                                        "resign",
                                        "baseball",
                                        "123",
                                        "hint",
                                        "resign",
                                        "review",
                                        "hangman",
                                        "hint",
                                        "tokens",
                                        "rules rogue",
                                        "help account"};
    Client *person = person_connect(server_any());
    person_type(person, round ? "lang ko" : "lang en");
    person_type(person, FORMAT("register 가나다라마바사%s " PASSWORD, bot_unique_name()));
    for (int i = 0; i < 18; i++) {
        person_type(person, FORMAT("%d", i % 3 + 1));
        person_type(person, "resign");
    }
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        test_fits_screen(person_type(person, lines[i]));
}
