// Plain mode, narrow terminals, and remembering what a player chose.
#include "common/unicode.h"
#include "protocol/audience.h"
#include "tests/support/client.h"
#include "tests/support/sim.h"

static const char *const tour[] = {"register ann right one",
                                   "help",
                                   "help account",
                                   "rules rogue",
                                   "hangman seed=a",
                                   "e",
                                   "z",
                                   "hint",
                                   "resign",
                                   "baseball 5",
                                   "12345",
                                   "67891",
                                   "resign",
                                   "review",
                                   "rogue",
                                   "1",
                                   "2",
                                   "hint",
                                   "resign",
                                   "replay",
                                   "stats",
                                   "badges",
                                   "badges rogue",
                                   "top",
                                   "top baseball",
                                   "history",
                                   "daily hangman",
                                   "resign",
                                   "daily hangman",
                                   "create rogue",
                                   "bot",
                                   "rooms",
                                   "who",
                                   "start",
                                   "1",
                                   "leave",
                                   "arena hangman report",
                                   "lobby",
                                   "nonsense"};

// Returns all the screens of the tour, without their colours.
static const char *take_tour(SimClient *person, int language)
{
    Buffer all = {0};
    sim_type(person, language ? "lang ko" : "lang en");
    for (size_t i = 0; i < COUNT_OF(tour); i++)
        buffer_printf(&all, "%s\r\n", without_colors(sim_type(person, tour[i])));
    return test_keep(buffer_string(&all));
}

TEST_EACH(plain_mode_has_no_art_bars_or_tables, 2)
{
    static const char *const art[] = {"█", "░", "─", "│", "●",         "○",
                                      "♥", "▶", "→", "☆", "          "};
    SimClient *person = sim_connect(sim_create(), AUDIENCE_PERSON);
    sim_type(person, "plain on");
    const char *screens = take_tour(person, round);
    for (size_t i = 0; i < COUNT_OF(art); i++) {
        const char *found = strstr(screens, art[i]);
        ck_assert_msg(!found, "%.200s", found ? found : "");
    }
    ASSERT_HAS(screens, round ? "\n남은 목숨: 9\r\n" : "\nLives: 9\r\n");
    ASSERT_HAS(screens, round ? "\n내 체력: 100 중 100\r\n" : "\nYour HP: 100 of 100\r\n");
    ASSERT_HAS(screens, round ? "\n단어: 빈칸 빈칸" : "\nWord: blank blank");
}

static void tell_width(SimClient *person, uint8_t width)
{
    buffer_append(&person->unsent, (uint8_t[]){255, 250, 31, 0, width, 0, 24, 255, 240}, 9);
}

TEST_EACH(every_screen_fits_a_narrow_terminal, 4)
{
    uint8_t width = round / 2 ? 40 : 64;
    SimClient *person = sim_connect(sim_create(), AUDIENCE_PERSON);
    tell_width(person, width);
    const char *screens = take_tour(person, round % 2);
    for (const char *line = screens; *line; line += strspn(line, "\r\n")) {
        size_t length = strcspn(line, "\r\n");
        ck_assert_msg(unicode_width(line, length) < width, "%.*s", (int)length, line);
        line += length;
    }
    ASSERT_HAS(screens, " ████████████ 100/100");
    tell_width(person, 120);
    ASSERT_HAS(without_colors(sim_type(person, "rogue")), " ████████████████████████ 100/100");
}

TEST(language_colour_and_mode_are_remembered_and_a_fresh_choice_wins)
{
    Sim *sim = sim_create();
    SimClient *person = sim_connect(sim, AUDIENCE_PERSON);
    sim_type(person, "lang ko\nregister ann right one\ncolor off\nplain on");
    sim_restart(sim);
    person = sim_connect(sim, AUDIENCE_PERSON);
    const char *screen = sim_type(person, "login ann right one\nhangman");
    ASSERT_HAS(screen, "\n남은 목숨: 9");
    ASSERT_LACKS(screen, "\x1b[");
    ASSERT_HAS(sim_type(sim_connect(sim, AUDIENCE_SCRIPT), "login ann right one\nlook"), "♥");

    sim_type(sim_connect(sim, AUDIENCE_PERSON), "lang en\nlogin ann right one");
    sim_restart(sim);
    ASSERT_HAS(sim_type(sim_connect(sim, AUDIENCE_PERSON), "login ann right one"), "\nLives: 9");
}
