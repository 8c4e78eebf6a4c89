// The text interface, as a person or a script meets it.
#include <sys/socket.h>

#include "tests/support/client.h"

TEST(a_script_gets_plain_lines)
{
    Server *server = server_any();
    const char *output = client_script(server, "baseball seed=a\n123\nquit\nnever read\n");
    ASSERT_HAS(output, "\n123: ");
    ck_assert_ptr_null(strpbrk(output, "\r\x1b\xff"));
    ck_assert_str_eq(output + strlen(output) - strlen("Goodbye. Come again!\n"),
                     "Goodbye. Come again!\n");
    ASSERT_HAS(client_script(server, "help"), "In the lobby");
}

TEST(silence_gets_the_probe_the_banner_and_a_menu_that_plays)
{
    Server *server = server_any();
    Client *person = client_connect(server, server->port);
    ck_assert_str_eq(client_until(person, "\x1b[K"), "\xff\xfd␀\r\x1b[K");
    const char *screen = without_colors(client_until(person, PROMPT));
    test_fits_screen(screen);
    ASSERT_HAS(screen, "1  Hangman");
    ck_assert_int_eq(test_count(screen, "\n"), test_count(screen, "\r\n"));
    ASSERT_HAS(person_type(person, "1"), "_ _ _ _");
}

TEST(a_connection_keeps_a_match_of_each_game)
{
    Client *person = person_connect(server_any());
    person_type(person, "baseball 4 zero seed=a");
    ASSERT_HAS(person_type(person, "0, 1, 2, 3"), "0123: ");
    ASSERT_HAS(person_type(person, "/HANGMAN"), "hangman> ");
    ASSERT_HAS(person_type(person, "help"), "solve WORD");
    ASSERT_HAS(person_type(person, "baseball 5"), "you have one in progress");
    ck_assert_int_eq(test_count(person_type(person, "lobby"), "in progress"), 2);
    ASSERT_HAS(person_type(person, "2"), "1  0123");
    ASSERT_HAS(person_type(person, "　４５６７　"), "2  4567");
    ASSERT_HAS(person_type(person, "resign"), "lobby> ");
    ASSERT_HAS(person_type(person, "look"), "1  Hangman");
}

TEST(korean_has_its_own_words_and_names)
{
    Client *person = person_connect(server_any());
    ASSERT_HAS(person_type(person, "lang ko"), "단어 맞히기");
    person_type(person, "숫자 야구 seed=a");
    const char *ended = person_type(person, "기권"), *secret = strstr(ended, "정답은 ");
    ck_assert_ptr_nonnull(secret);
    person_type(person, "숫자야구 seed=a");
    const char *screen = person_type(person, FORMAT("%.3s", secret + strlen("정답은 ")));
    ASSERT_HAS(screen, "3스트라이크 0볼");
    ASSERT_HAS(screen, "정답입니다!");
    person_type(person, "로그라이크");
    ASSERT_HAS(person_type(person, "공격"), "피해를 입혔습니다");
    ASSERT_HAS(person_type(person, "도움말 단어 맞히기"), "목숨 9개");
}

TEST(a_slip_gets_one_error_and_a_suggestion)
{
    Client *person = person_connect(server_any());
    ASSERT_HAS(person_type(person, "hangmna"), "Did you mean hangman?");
    ASSERT_LACKS(person_type(person, "logn bob hunter22"), "hunter22");
    ASSERT_HAS(person_type(person, "lang"), "Type it like this: lang LANG");
    ASSERT_HAS(person_type(person, "lang xx"), "one of: en, ko");
    ASSERT_HAS(person_type(person, "baseball 9"), "digits must be from 3 to 5");
    person_type(person, "hangman level hard");
    ck_assert_str_eq(person_type(person, "satts"),
                     "One letter at a time. For the whole word, type solve WORD\r\nDid you mean "
                     "stats?\r\nhangman> ");
    ASSERT_HAS(person_type(person, "/e"), "Unknown command: e");
    ASSERT_HAS(person_type(person, "\xed\x95"), "stty iutf8");
    ck_assert_str_eq(person_type(person, "  "), "hangman> ");
}

TEST(the_settlement_tells_a_guest_how_to_keep_stats)
{
    Client *person = person_connect(server_any());
    person_type(person, "3");
    const char *screen = "";
    while (!strstr(screen, "lobby> "))
        test_fits_screen(screen = person_type(person, strstr(screen, "Camp") ? "1" : "4"));
    ASSERT_HAS(screen, "Settlement");
    ASSERT_HAS(screen, "register NAME");
}

TEST_EACH(every_page_fits_the_screen, 2)
{
    static const char *const lines[] = {"help",
                                        "help account",
                                        "help screen",
                                        "help hangman",
                                        "help baseball",
                                        "help rogue",
                                        "help login",
                                        "lobby",
                                        "1",
                                        "resign",
                                        "3",
                                        "resign",
                                        "2",
                                        "resign",
                                        "2 zero",
                                        "resign",
                                        "2 4",
                                        "resign",
                                        "2 4 zero",
                                        "resign",
                                        "2 5",
                                        "resign",
                                        "2 5 zero",
                                        "resign",
                                        "stats",
                                        "\xfe"};
    Client *person = person_connect(server_any());
    person_type(person, round ? "lang ko" : "lang en");
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        test_fits_screen(person_type(person, lines[i]));
}

TEST(colour_can_be_turned_off)
{
    Client *person = person_connect(server_any());
    client_send(person, "color off\r\nrogue\r\n");
    ASSERT_LACKS(client_until(person, "rogue> "), "\x1b");
}

TEST_EACH(a_password_is_hidden_only_where_the_client_speaks_telnet, 2)
{
    Client *person = person_connect(server_any());
    client_send(person,
                FORMAT("%sregister %s\r\n", round ? "\xff\xfc\x18" : "", bot_unique_name()));
    ck_assert_int_eq(test_count(client_until(person, ": "), "\xff\xfb\x01"), round);
    client_send(person, "short\r\n" PASSWORD "\r\n");
    ASSERT_HAS(client_until(person, "Once more: "), "8 to 128 characters");
    const char *screen = person_type(person, PASSWORD);
    ASSERT_HAS(screen, "Welcome");
    ck_assert_int_eq(test_count(screen, "\xff"), round);
}

TEST(a_question_can_be_failed_or_cancelled)
{
    Client *person = person_connect(server_any());
    ASSERT_HAS(person_type(person, "register !"), "A name is 2 to 20");
    ASSERT_HAS(person_type(person,
                           FORMAT("register %s\r\n" PASSWORD "\r\nanother one", bot_unique_name())),
               "differ");
    ASSERT_HAS(person_type(person, "login somebody\r\n"), "Cancelled");
    client_send(person, "login somebody\r\nhalf\xff\xf4\xff\xfd\x06");
    client_until(person, "\xff\xfc\x06");
    ASSERT_HAS(client_until(person, PROMPT), "lobby");
    ASSERT_HAS(person_type(person, "stats"), "Achievements");
}

TEST_EACH(ctrl_d_is_quit, 3)
{
    Client *person = person_connect(server_any());
    if (round == 2)
        shutdown(person->socket, SHUT_WR);
    else
        client_send(person, round ? "\x04" : "\xff\xec");
    ASSERT_HAS(client_rest(person), "Goodbye");
}

TEST(cp949_works_both_ways)
{
    // 야구, and 스트라이크
    const char *output =
        client_script(server_any(), "charset cp949\nlang ko\n\xbe\xdf\xb1\xb8\n123\n");
    ASSERT_HAS(output, "\xbd\xba\xc6\xae\xb6\xf3\xc0\xcc\xc5\xa9");
    ASSERT_HAS(output, "------");
    ASSERT_LACKS(output, "?");
}
