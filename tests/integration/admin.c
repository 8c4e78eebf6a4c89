// `oraksil admin`, reloading, and the log.
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/client.h"

#define PROXIED "--proxy-protocol", "json"

static const char *succeeded(Ran ran)
{
    ck_assert_msg(ran.status == 0, "%s", ran.err);
    return ran.out;
}

#define ADMIN(...) succeeded(oraksil_admin(ARGS(__VA_ARGS__)))

static const cJSON *try_login(const Server *server, const char *secret)
{
    return ASK(bot_connect(server), "{'op':'login','name':'ann','password':'%s'}", secret);
}

static Client *connect_as(const Server *server, const char *address)
{
    Client *client = client_connect(server, server->json_port);
    client_send(client, FORMAT("PROXY TCP%d %s x 1 2\r\n", strchr(address, ':') ? 6 : 4, address));
    return client;
}

LOCAL_TEST(the_socket_is_private_and_goes_with_the_server)
{
    const char *path = FORMAT("%s.sock", server_store());
    server_stop(server_start(NULL), SIGKILL);
    ASSERT_HAS(oraksil_admin(ARGS("status")).err, "no server answers");
    Server *server = server_start(ARGS("--max-connections", "1"));
    struct stat status;
    ck_assert(stat(path, &status) == 0 && (status.st_mode & 0777) == 0600);
    Client *bot = bot_connect(server);
    ASSERT_REFUSED(ASK(bot, "{'op':'announce','text':'hi'}"), "unknown_op");
    ASSERT_HAS(ADMIN("status"), "connections         1\n");
    ASSERT_HAS(
        oraksil_run(ARGS("--port", "0", "--store", test_path("b.db"), "--admin-socket", path)).err,
        "already in use");
    ck_assert_int_eq(oraksil_admin(ARGS("kick")).status, 2);
    ASSERT_HAS(oraksil_admin(ARGS("dance")).err, "oraksil admin ban WHO [MINUTES] [REASON]");
    server_stop(server, SIGTERM);
    ck_assert_int_ne(access(path, F_OK), 0);
}

LOCAL_TEST(a_store_at_a_long_path_has_its_socket_too)
{
    const char *store = test_path(FORMAT("%0150d/store.db", 1));
    server_start(ARGS("--store", store));
    ASSERT_HAS(ADMIN("--store", store, "who"), "0 connected");
}

LOCAL_TEST(announce_kick_and_mute_reach_players)
{
    Server *server = server_start(NULL);
    Client *ann = bot_register(server, "Ann"), *guest = bot_connect(server);
    ASSERT_HAS(ADMIN("who"), "Ann                   this machine");
    ADMIN("announce", "back", "in", "5\x1b[2J");
    ASSERT_JSON(bot_push(guest, "announced"), "text", "'back in 5\ufffd[2J'");

    ADMIN("mute", "ann", "5", "shouting");
    const cJSON *refused = ASK(ann, "{'op':'say','text':'hi'}");
    ASSERT_REFUSED(refused, "muted");
    ASSERT_HAS(json_text(refused, "error.message"), "shouting");
    ck_assert_int_gt(json_int(refused, "error.retry_after_ms"), 200000);
    ADMIN("mute", "guest-2");
    ASSERT_REFUSED(ASK(guest, "{'op':'tell','name':'ann','text':'hi'}"), "muted");
    ADMIN("unmute", "ANN");
    OK(ann, "{'op':'say','text':'hi'}");

    ADMIN("kick", "ann", "time", "for", "bed");
    ASSERT_HAS(client_rest(ann), "{\"ev\":\"disconnected\",\"reason\":\"time for bed\"}");
    ck_assert_int_eq(oraksil_admin(ARGS("kick", "ann")).status, 1);
}

LOCAL_TEST(a_ban_on_a_name_outlives_a_restart_and_ends)
{
    Server *server = server_start(NULL);
    Client *ann = bot_register(server, "ann");
    ASSERT_HAS(oraksil_admin(ARGS("ban", "anne")).err, "no player called anne");
    ADMIN("ban", "ann", "cheating");
    ASSERT_JSON(bot_push(ann, "banned"), "reason", "'cheating'");
    server_stop(server, SIGKILL);
    server = server_start(NULL);
    ASSERT_REFUSED(try_login(server, PASSWORD), "banned");
    ASSERT_HAS(ADMIN("bans"), "until lifted  cheating");
    ADMIN("unban", "ann");
    bot_accepted(try_login(server, PASSWORD));
    ck_assert_int_eq(oraksil_admin(ARGS("unban", "ann")).status, 1);

    ADMIN("ban", "ann", "1");
    server_stop(server, SIGTERM);
    server_query("UPDATE sanctions SET ends_at = ends_at - 61");
    bot_accepted(try_login(server_start(NULL), PASSWORD));
}

LOCAL_TEST(a_ban_on_a_remote_guest_is_one_on_its_address)
{
    Server *server = server_start(ARGS(PROXIED));
    Client *guest = connect_as(server, "2001:db8::1");
    bot_push(guest, "hello");
    ASSERT_HAS(ADMIN("ban", "guest-1"), "2001:db8::/64");
    bot_push(guest, "banned");
    ck_assert_str_eq(client_rest(connect_as(server, "2001:db8::2")), "{\"ev\":\"banned\"}\n");
    bot_push(connect_as(server, "2001:db8:1::2"), "hello");
    ADMIN("unban", "2001:db8::/64");
    bot_push(connect_as(server, "2001:db8::2"), "hello");
    ASSERT_HAS(oraksil_admin(ARGS("ban", "203.0.113.0/24")).err, "is not the address");
}

LOCAL_TEST(a_reset_shuts_out_every_old_secret)
{
    Server *server = server_start(NULL);
    Client *thief = bot_register(server, "ann");
    const char *token = json_text(OK(thief, "{'op':'token','password':'" PASSWORD "'}"), "token");
    const char *key = FORMAT("%.19s", strstr(ADMIN("reset", "ann"), "key: ") + strlen("key: "));
    bot_push(thief, "disconnected");
    ASSERT_REFUSED(try_login(server, PASSWORD), "bad_credentials");
    ASSERT_REFUSED(try_login(server, token), "bad_credentials");
    ASSERT_HAS(client_script(server, FORMAT("login ann %s\npassword %s a new one\n", key, key)),
               "changed");
    bot_accepted(try_login(server, "a new one"));
}

LOCAL_TEST(a_reload_changes_new_matches_only_and_a_bad_file_changes_nothing)
{
    test_write("data/hangman/words.csv", "word\ntiger\n");
    Server *server = server_start(ARGS("--data", test_path("data")));
    Client *bot = bot_connect(server), *person = person_connect(server);
    const char *running = json_text(OK(bot, "{'op':'new','game':'hangman'}"), "view.match");
    person_type(person, "lang ko");

    test_write("data/hangman/words.csv", "word\nelephant\n");
    test_write("data/text/ko.csv", "id,text\nreply.pong,{oops\n");
    ASSERT_HAS(oraksil_admin(ARGS("reload")).err, "ko.csv:2");
    ASSERT_JSON(OK(bot, "{'op':'new','game':'hangman'}"), "view.mask", "'_____'");

    test_write("data/text/ko.csv", "id,text\nreply.pong,탁구\n");
    test_write("data/badges.csv", "name,counter,goal\nold,hangman.played,1\nnew,hangman.won,1\n");
    kill(server->pid, SIGHUP);
    AWAIT(strstr(server_log(server), "reloaded the data"));
    ASSERT_HAS(person_type(person, "ping"), "탁구");
    ASSERT_JSON(OK(bot, "{'op':'new','game':'hangman'}"), "view.mask", "'________'");
    const cJSON *won = OK(bot, "{'op':'move','match':'%s','move':'solve tiger'}", running);
    ASSERT_JSON(won, "view.status", "'won'");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(won, "badges")), 1);
}

LOCAL_TEST(reloading_under_hints_frees_nothing_that_is_in_use)
{
    Server *server = server_start(NULL);
    Client *bot = bot_connect(server);
    for (int i = 0; i < 300; i++)
        bot_send(bot, "{'op':'play','game':'hangman'}\n{'op':'hint'}");
    for (int i = 0; i < 4; i++)
        ADMIN("reload");
    for (int i = 0; i < 600; i++)
        ck_assert(json_bool(json_parse(client_until(bot, "\n")), "ok"));
}

LOCAL_TEST(the_json_log_has_one_object_an_event_and_no_secret)
{
    Server *server = server_start(ARGS("--log-format", "json", PROXIED));
    Client *bot = connect_as(server, "203.0.113.7");
    const char *key = json_text(OK(bot, "{'op':'register','name':'ann'}"), "key");
    const char *token = json_text(OK(bot, "{'op':'token','password':'%s'}", key), "token");
    ASK(bot, "{'op':'login','name':'%s','password':'%s'}", key, token);
    OK(bot, "{'op':'login','name':'ann','password':'%s'}", token);
    const char *log = server_log(server);
    ASSERT_LACKS(log, key);
    ASSERT_LACKS(log, token);
    ASSERT_HAS(
        log,
        "\"event\":\"login_failed\",\"message\":\"login failed\",\"address\":\"203.0.113.7\"}");
    ASSERT_HAS(log, "\"name\":\"ann\",\"address\":\"203.0.113.7\"}");
    for (char *rest = FORMAT("%s", log); *rest;)
        json_text(json_parse(strsep(&rest, "\n")), "time");
}
