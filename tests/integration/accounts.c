#include <signal.h>
#include <sys/stat.h>

#include "tests/support/client.h"

#define ENTER(bot, op, name, password) \
    ASK(bot, "{'op':'" op "','name':'%s','password':'%s'}", name, password)

LOCAL_TEST(names_are_checked_and_unique_after_folding)
{
    Server *server = server_start(NULL);
    bot_register(server, "Straße");
    bot_register(server, "김철수_2");
    Client *bot = bot_connect(server);
    static const char *const invalid[] = {"a",        "123456789012345678901", "two words", "a.b",
                                          "a\\u001b", "\\u3164\\u3164",        "😀😀"};
    static const char *const taken[] = {"STRASSE", "ｓｔｒａｓｓｅ", "\\u1100\\u1175\\u11b7철수_2",
                                        "Guest-12"};
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        ASSERT_REFUSED(ENTER(bot, "register", invalid[i], PASSWORD), "bad_name");
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        ASSERT_REFUSED(ENTER(bot, "register", taken[i], PASSWORD), "name_taken");
    ASSERT_REFUSED(ENTER(bot, "register", "padded", "   ab     "), "bad_request");
    ASSERT_JSON(ENTER(bot, "login", "strasse", PASSWORD), "name", "'Straße'");
}

TEST(two_sign_ups_at_once_get_one_name)
{
    Server *server = server_any();
    const char *name = bot_unique_name();
    Client *first = bot_connect(server), *second = bot_connect(server);
    bot_send(first, "{'op':'register','name':'%s','password':'" PASSWORD "'}", name);
    const cJSON *reply = ENTER(second, "register", name, PASSWORD);
    ck_assert(json_bool(reply, "ok") != json_bool(bot_reply(first), "ok"));
}

TEST(register_keeps_a_guests_things_and_login_leaves_them)
{
    Server *server = server_any();
    const char *name = bot_unique_name();
    Client *bot = bot_connect(server);
    bot_finish(bot, OK(bot, "{'op':'new','game':'baseball'}"));
    const cJSON *view = json_at(OK(bot, "{'op':'new','game':'hangman'}"), "view");
    ck_assert(
        cJSON_Compare(json_at(ENTER(bot, "register", name, PASSWORD), "matches.0"), view, true));
    ASSERT_REFUSED(ENTER(bot, "register", bot_unique_name(), PASSWORD), "already_logged_in");
    OK(bot, "{'op':'logout'}");
    ASSERT_JSON(OK(bot, "{'op':'stats'}"), "stats.baseball.won", "0");
    ASSERT_JSON(OK(bot, "{'op':'stats','name':'%s'}", name), "stats.baseball.won", "1");

    Client *person = person_connect(server);
    person_type(person, "rogue");
    ASSERT_HAS(person_type(person, FORMAT("login %s wrong password", name)), "is wrong");
    ASSERT_HAS(person_type(person, FORMAT("login %s " PASSWORD, name)), "left behind");
    ASSERT_HAS(person_type(person, "stats"), "runs 0");
}

TEST(each_login_takes_over_from_the_last)
{
    Server *server = server_any();
    const char *name = bot_unique_name();
    Client *older = bot_register(server, name);
    OK(older, "{'op':'new','game':'rogue'}");
    OK(older, "{'op':'new','game':'hangman'}");
    OK(older, "{'op':'play','game':'rogue'}");
    for (int turn = 1; turn <= 2; turn++) {
        Client *newer = bot_login(server, name);
        ck_assert_str_eq(client_rest(older), "{\"ev\":\"replaced\"}\n");
        ASSERT_JSON(OK(newer, "{'op':'move','move':'heal'}"), "view.turn", "%d", turn);
        older = newer;
    }
}

typedef struct {
    const char *path;
    long value;
} Sum;

static void add(Sum *sums, const char *path, long amount)
{
    while (sums->path && strcmp(sums->path, path) != 0)
        sums++;
    *sums = (Sum){path, sums->value + amount};
}

static void add_event(Sum *sums, const cJSON *event)
{
    const char *name = json_text(event, "ev");
    if (strcmp(name, "acted") == 0 && strcmp(json_text(event, "action"), "gamble") == 0) {
        add(sums, "gambles_won", json_bool(event, "success"));
    } else if (strcmp(name, "acted") == 0 && strcmp(json_text(event, "action"), "heal") != 0) {
        add(sums, strcmp(json_text(event, "actor"), "player") ? "damage_taken" : "damage_dealt",
            json_int(event, "amount"));
    } else if (strcmp(name, "gained") == 0) {
        add(sums, FORMAT("gained.%s", json_text(event, "stat")), json_int(event, "amount"));
    } else if (strcmp(name, "fought") == 0) {
        add(sums, "battles", 1);
        add(sums, json_bool(event, "won") ? "wins" : "losses", 1);
        add(sums, "bosses_killed", json_bool(event, "won") && json_bool(event, "boss"));
    } else if (strcmp(name, "over") == 0) {
        add(sums, "runs", 1);
        add(sums, "runs_cleared", strcmp(json_text(event, "outcome"), "won") == 0);
    }
}

LOCAL_TEST(counters_are_what_the_events_add_up_to_and_survive_a_restart)
{
    Server *server = server_start(NULL);
    Client *bot = bot_register(server, "counter");
    Sum sums[32] = {0};
    long best_wave = 0;
    for (int run = 0; run < 30; run++) {
        const cJSON *reply = OK(bot, "{'op':'new','game':'rogue'}"), *event;
        for (int i = 0; i < 6 && json_at(reply, "view.monster"); i++)
            reply = OK(bot, "{'op':'move','move':'gamble'}");
        reply = bot_finish(bot, reply);
        best_wave = MAX(best_wave, json_int(reply, "view.wave"));
        const cJSON *history = json_at(OK(bot, "{'op':'look'}"), "history");
        cJSON_ArrayForEach (event, history)
            add_event(sums, event);
    }
    bot_finish(bot, OK(bot, "{'op':'new','game':'hangman'}"));
    bot_finish(bot, OK(bot, "{'op':'new','game':'baseball'}"));
    add(sums, "best_wave", best_wave);
    const cJSON *stats = json_at(OK(bot, "{'op':'stats'}"), "stats");
    for (const Sum *sum = sums; sum->path; sum++)
        ck_assert_int_eq(json_int(stats, FORMAT("rogue.%s", sum->path)), sum->value);

    kill(server->pid, SIGINT);
    ck_assert_str_eq(client_rest(bot), "{\"ev\":\"shutdown\"}\n");
    ck_assert_int_eq(server_stop(server, 0), 0);
    ck_assert_str_eq(json_print(json_at(
                         OK(bot_login(server_start(NULL), "counter"), "{'op':'stats'}"), "stats")),
                     json_print(stats));
}

LOCAL_TEST(stats_reach_a_private_store_unasked_and_passwords_reach_nothing)
{
    Server *server = server_start(NULL);
    Client *bot = bot_register(server, "private");
    OK(bot, "{'op':'new','game':'hangman'}");
    AWAIT(strcmp(server_query("SELECT value FROM counters WHERE name = 'hangman.played'"), "1") ==
          0);
    const char *hash = server_query("SELECT password_hash FROM players");
    ASSERT_HAS(hash, "$argon2id$");
    ASSERT_REFUSED(ENTER(bot_connect(server), "login", "private", hash), "bad_credentials");
    static const char *const endings[] = {"", "-wal", "-shm"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct stat status;
        size_t length;
        const char *path = FORMAT("%s%s", server_store(), endings[i]),
                   *bytes = test_read(path, &length);
        ck_assert(stat(path, &status) == 0 && (status.st_mode & 0777) == 0600);
        ck_assert_ptr_null(memmem(bytes, length, PASSWORD, strlen(PASSWORD)));
    }
    ASSERT_LACKS(server_log(server), PASSWORD);
}

LOCAL_TEST(the_hash_queue_is_bounded_and_play_goes_on)
{
    Server *server = server_start(NULL);
    Client *player = bot_register(server, "popular"), *crowd[200];
    for (size_t i = 0; i < COUNT_OF(crowd); i++)
        crowd[i] = bot_connect(server);
    kill(server->pid, SIGSTOP); // so that all arrive at once
    for (size_t i = 0; i < COUNT_OF(crowd); i++)
        bot_send(crowd[i], "{'op':'login','name':'popular','password':'wrong'}");
    kill(server->pid, SIGCONT);
    const cJSON *reply = bot_reply(crowd[COUNT_OF(crowd) - 1]);
    ASSERT_REFUSED(reply, "rate_limited");
    ck_assert_int_gt(json_int(reply, "error.retry_after_ms"), 0);
    bot_finish(player, OK(player, "{'op':'new','game':'baseball'}"));
}
