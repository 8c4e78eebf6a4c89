// The page, in a real browser.
#include <signal.h>

#include "tests/support/browser.h"
#include "tests/support/flood.h"

#define OVER "#match:not([data-status=playing])"

// Presses keys that make a move, and waits for the log to tell of it.
static void move(Browser *browser, const char *keys)
{
    const char *before = browser_text(browser, "#log");
    browser_press(browser, keys);
    AWAIT(strcmp(browser_text(browser, "#log"), before) != 0);
}

static void start(Browser *browser, const char *game)
{
    browser_click(browser, FORMAT("#play-%s", game));
    AWAIT(browser_has(browser, FORMAT("#match .%s", game)));
}

static void reload(Browser *browser)
{
    browser_command(browser, "/refresh", "{}");
}

static void sign_up(Browser *browser)
{
    browser_click(browser, "#account");
    browser_fill(browser, "#name", "앨리스");
    browser_fill(browser, "#password", PASSWORD);
    browser_click(browser, "#register");
    AWAIT_TEXT(browser, "#logout", "앨리스");
}

LOCAL_TEST(hangman_is_won_by_keyboard_alone_and_under_a_korean_input_method)
{
    test_write("data/hangman/words.csv", "word\ntiger\n");
    Browser *browser = browser_open(server_start(ARGS("--data", test_path("data"))), "/");
    AWAIT(browser_has(browser, "#play-hangman"));
    for (int entries = 0; !browser_has(browser, "#play-hangman:focus"); entries++) {
        ck_assert_int_lt(entries, 20);
        browser_press(browser, KEY_TAB);
    }
    browser_press(browser, KEY_ENTER);
    AWAIT(browser_has(browser, "#key-Z"));
    move(browser, "z");
    ASSERT_HAS(browser_text(browser, ".lives"), "8");
    browser_value(browser, "document.body.dispatchEvent(new KeyboardEvent(`keydown`, {key: `ㄷ`, "
                           "code: `KeyE`, bubbles: true}))");
    AWAIT(browser_has(browser, "#key-E.hit"));
    ASSERT_JSON(browser_value(browser, "$(`.word`).ariaLabel"), "",
                "'The word: blank, blank, blank, E, blank'");
    browser_fill(browser, "#solve", "ｔｉｇｅｒ" KEY_ENTER);
    AWAIT_TEXT(browser, ".headline", "You win! The word was TIGER.");
    ASSERT_HAS(browser_text(browser, "#spoken"), "You win!");
}

LOCAL_TEST(baseball_and_the_roguelike_are_played_to_their_ends_over_https)
{
    Identity identity = identity_make("localhost");
    Browser *browser = browser_open(server_start(ARGS(WITH_TLS(identity))), "/");
    start(browser, "baseball");
    const char *read_scoreboard =
        "[...document.querySelectorAll(`tbody tr`)].map((row) => ({guess: row.cells[1].innerText,"
        " strikes: row.querySelectorAll(`.strike .lit`).length, balls: row.querySelectorAll(`.ball "
        ".lit`).length}))";
    while (!browser_has(browser, OVER))
        move(browser, FORMAT("%s" KEY_ENTER, bot_choose(json_parse("{\"game\":\"baseball\"}"),
                                                        browser_value(browser, read_scoreboard))));
    ASSERT_HAS(browser_text(browser, ".headline"), "Correct!");

    browser_click(browser, ".sign");
    start(browser, "rogue");
    ASSERT_HAS(browser_text(browser, ".choices"), "12–18 damage");
    ASSERT_HAS(browser_text(browser, ".headline"), "It will");
    while (!browser_has(browser, OVER))
        move(browser, "1");
    ASSERT_HAS(browser_text(browser, ".headline"), "wave");
    browser_click(browser, "#replay");
    AWAIT_TEXT(browser, "#replayed", "is defeated!");
}

LOCAL_TEST(a_link_seats_a_guest_in_a_duel_with_a_tcp_client_and_a_reload_keeps_the_seat)
{
    Server *server = server_start(NULL);
    Client *bot = bot_connect(server);
    const char *room =
        json_text(OK(bot, "{'op':'create','game':'baseball','private':true}"), "room");
    Browser *browser = browser_open(server, FORMAT("/#/room/%s", room));
    ASSERT_JSON(bot_push(bot, "room"), "change", "'joined'");
    AWAIT(browser_has(browser, "#room"));
    OK(bot, "{'op':'say','text':'<img src=x onerror=alert(1)>'}");
    AWAIT_TEXT(browser, "#chat", "<img src=x onerror=alert(1)>");
    ck_assert(!browser_has(browser, "#chat img"));
    browser_fill(browser, "#say", "안녕" KEY_ENTER);
    ASSERT_JSON(bot_push(bot, "said"), "text", "'안녕'");
    reload(browser);
    AWAIT_TEXT(browser, "#room", room);

    OK(bot, "{'op':'start'}");
    OK(bot, "{'op':'move','move':'123'}");
    AWAIT_TEXT(browser, "#log", "has picked");
    for (const char *key = "456"; *key; key++)
        browser_click(browser, FORMAT("#pad-%c", *key));
    browser_click(browser, "#pad-Enter");
    bot_push(bot, "update");
    OK(bot, "{'op':'move','move':'457'}");
    reload(browser);
    AWAIT_TEXT(browser, ".boards", "457");
    move(browser, "123" KEY_ENTER);
    AWAIT_TEXT(browser, ".headline", "You win!");
    ASSERT_JSON(bot_push(bot, "update"), "view.status", "'lost'");
}

LOCAL_TEST(a_registered_player_is_back_in_the_match_after_a_reload_and_in_the_records)
{
    Server *server = server_start(NULL);
    Browser *browser = browser_open(server, "/");
    start(browser, "baseball");
    move(browser, "123" KEY_ENTER);
    sign_up(browser);
    reload(browser);
    AWAIT_TEXT(browser, ".scoreboard", "123");
    ASSERT_HAS(browser_text(browser, "#logout"), "앨리스");
    ASSERT_LACKS(
        json_print(browser_value(browser, "JSON.stringify([sessionStorage, localStorage])")),
        PASSWORD);

    browser_click(browser, ".sign");
    browser_click(browser, "#daily-hangman");
    browser_click(browser, ".hangman-cabinet #resign");
    AWAIT_TEXT(browser, "#resign", "Really");
    browser_click(browser, "#resign");
    browser_click(browser, "#again");
    AWAIT_TEXT(browser, "#daily-results", "Streak: 1");
    static const char *const screens[][2] = {
        {"top", "Solo"}, {"stats", "First word"}, {"history", "daily"}};
    for (size_t i = 0; i < COUNT_OF(screens); i++) {
        browser_click(browser, FORMAT("header [href$=%s]", screens[i][0]));
        AWAIT_TEXT(browser, "main", screens[i][1]);
    }
    browser_click(browser, "[value=ko]");
    AWAIT_TEXT(browser, "main", "단어 맞히기");
}

LOCAL_TEST(a_dropped_connection_returns_to_the_match)
{
    Server *server = server_start(NULL);
    Browser *browser = browser_open(server, "/");
    sign_up(browser);
    start(browser, "hangman");
    move(browser, "e");
    server_stop(server, SIGTERM);
    AWAIT_TEXT(browser, "#connection", "Connecting");
    server = server_start(ARGS("--web-port", FORMAT("%d", server_port(server, "web"))));
    AWAIT(strstr(server_log(server), "logged in") && !*browser_text(browser, "#connection"));
    AWAIT(browser_has(browser, "#key-E[aria-disabled=true]") &&
          browser_has(browser, "#key-A[aria-disabled=false]"));
    move(browser, "a");
    browser_command(browser, "/url", "{'url':'about:blank'}");
    browser_command(browser, "/se/log", "{'type':'browser'}"); // it has tried while nobody listened
}

LOCAL_TEST(promtool_accepts_the_metrics)
{
    Server *server = server_start(NULL);
    ASK(bot_register(server, "ann"), "{'op':'look'}");
    const char *path = test_write("metrics", web_get(server, "metrics", "/metrics").body);
    Ran ran = process_run(ARGS("sh", "-c", FORMAT("promtool check metrics <'%s'", path)));
    ck_assert_msg(ran.status == 0, "%s%s", ran.out, ran.err);
}

LOCAL_TEST(a_long_match_that_there_is_no_memory_to_show_says_so)
{
    Server *server = server_start(NULL);
    flood_long_matches(bot_register(server, "ann"), 1);
    server_stop(server, SIGTERM);
    Browser *browser = browser_open(server_start(ARGS("--max-memory-mb", "1")), "/");
    browser_click(browser, "#account");
    browser_fill(browser, "#name", "ann");
    browser_fill(browser, "#password", PASSWORD KEY_ENTER);
    AWAIT_TEXT(browser, "body", "The server is short of memory.");
}

LOCAL_TEST(a_hint_takes_two_presses_and_marks_the_match)
{
    Browser *browser = browser_open(server_start(NULL), "/");
    start(browser, "hangman");
    browser_click(browser, "#hint");
    AWAIT_TEXT(browser, "#hint", "will not count");
    ck_assert(!browser_has(browser, ".standing-note"));
    browser_click(browser, "#hint");
    AWAIT_TEXT(browser, ".standing-note", "Hinted");
    reload(browser);
    AWAIT_TEXT(browser, ".standing-note", "Hinted");
}

LOCAL_TEST(a_guest_gets_ready_sees_who_is_away_and_leaves_a_race_that_it_has_finished)
{
    test_write("data/hangman/words.csv", "word\ntiger\n");
    Server *server = server_start(ARGS("--data", test_path("data")));
    Client *host = bot_register(server, "ann");
    const char *room =
        json_text(OK(host, "{'op':'create','game':'hangman','mode':'race'}"), "room");
    Browser *browser = browser_open(server, FORMAT("/#/room/%s", room));
    bot_push(host, "room");
    OK(host, "{'op':'ready'}");
    browser_click(browser, "#ready");
    browser_fill(browser, "#solve", "tiger" KEY_ENTER);
    AWAIT_TEXT(browser, ".standing-note", "your result stands");
    ASK(host, "{'op':'quit'}");
    AWAIT_TEXT(browser, ".seats", "away");
    browser_click(browser, "#leave-match");
    AWAIT(browser_has(browser, "#play-hangman"));
    OK(bot_login(server, "ann"), "{'op':'move','move':'q'}");
    AWAIT_TEXT(browser, "#notices", "is over: won");
}

LOCAL_TEST(a_guest_is_back_at_its_board_after_a_clean_restart)
{
    Server *server = server_start(NULL);
    Browser *browser = browser_open(server, "/");
    browser_click(browser, "#create-hangman-race");
    browser_click(browser, "#bot-easy");
    AWAIT_TEXT(browser, "#room", "bot:easy1");
    browser_click(browser, "#start");
    AWAIT(browser_has(browser, "#key-E"));
    move(browser, "e");
    server_stop(server, SIGTERM);
    AWAIT_TEXT(browser, "#connection", "Connecting");
    server_start(ARGS("--web-port", FORMAT("%d", server_port(server, "web"))));
    AWAIT_TEXT(browser, "#chat", "Connected again");
    browser_click(browser, "#key-A[aria-disabled=false]");
    AWAIT(browser_has(browser, "#key-E[aria-disabled=true]") &&
          browser_has(browser, "#key-A[aria-disabled=true]"));
    browser_command(browser, "/url", "{'url':'about:blank'}");
    browser_command(browser, "/se/log", "{'type':'browser'}"); // it has tried while nobody listened
}
