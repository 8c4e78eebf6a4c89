#include "server/games/hangman/hangman.h"

#include "tests/support/fixture.h"

static Match *with_word(const char *word)
{
    Match *match = fixture_match("hangman", "", 1);
    SET_STRING(((Hangman *)match->state)->word, word);
    return match;
}

TEST(a_hit_shows_every_place_and_stays)
{
    Match *match = with_word("EYES");
    ASSERT_JSON(fixture_view(match), "mask", "'____'");
    fixture_move(match, "e");
    ASSERT_JSON(fixture_events(match, 0), "-1", "{'ev':'guessed','seat':0,'letter':'E','hits':2}");
    fixture_move(match, "x");
    fixture_move(match, "S");
    const cJSON *view = fixture_view(match);
    ASSERT_JSON(view, "mask", "'E_ES'");
    ASSERT_JSON(view, "misses", "'X'");
    ASSERT_JSON(view, "lives", "8");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(view, "legal")), 23);
    fixture_move(match, "y");
    ASSERT_JSON(fixture_view(match), "status", "'won'");
}

TEST(each_refusal_has_its_code)
{
    static const char *const cases[][2] = {{"e", ""},
                                           {"x", ""},
                                           {"E", "already_guessed"},
                                           {"x", "already_guessed"},
                                           {"ab", "not_one_letter"},
                                           {"eyes", "not_one_letter"},
                                           {"", "not_one_letter"},
                                           {"é", "not_a_letter"},
                                           {"가", "not_a_letter"},
                                           {"1", "not_a_letter"},
                                           {"solve e1", "not_a_letter"}};
    Match *match = with_word("EYES");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_str_eq(fixture_move(match, cases[i][0]), cases[i][1]);
    ASSERT_JSON(fixture_view(match), "lives", "8");
}

TEST(the_ninth_miss_loses_and_shows_the_word)
{
    Match *match = with_word("EYES");
    for (const char *letter = "abcdfghi"; *letter; letter++)
        fixture_move(match, FORMAT("%c", *letter));
    ASSERT_JSON(fixture_view(match), "status", "'playing'");
    fixture_move(match, "solve eyed");
    ASSERT_JSON(fixture_view(match), "status", "'lost'");
    ASSERT_JSON(fixture_view(match), "word", "'EYES'");
}

TEST(solving_wins)
{
    Match *match = with_word("PICTURE");
    fixture_move(match, "solve Picture");
    ASSERT_JSON(fixture_view(match), "mask", "'PICTURE'");
    ASSERT_JSON(fixture_view(match), "status", "'won'");
}

static double misses_in_frequency_order(const char *level)
{
    int lost = 0;
    for (int seed = 0; seed < 200; seed++) {
        Match *match = fixture_match("hangman", level, seed);
        for (const char *letter = "eiatrnos"; *letter && match->status == STATUS_PLAYING; letter++)
            fixture_move(match, (char[]){*letter, '\0'});
        lost += HANGMAN_LIVES - ((const Hangman *)match->state)->lives;
    }
    return lost / 200.0;
}

TEST(levels_differ_in_difficulty)
{
    ck_assert_double_lt(misses_in_frequency_order("easy") + 0.5,
                        misses_in_frequency_order("normal"));
    ck_assert_double_lt(misses_in_frequency_order("normal") + 0.5,
                        misses_in_frequency_order("hard"));
}

TEST(the_shipped_words_fit_and_none_is_blocked)
{
    const DataTable *table = fixture_content()->games[game_find("hangman")].tables;
    const char *blocked = test_read(SOURCE_ROOT "/scripts/blocked-words.txt", NULL);
    ck_assert_uint_gt(table->count, 3000);
    for (size_t i = 0; i < table->count; i++) {
        const char *word = ((const Word *)table->rows)[i].word;
        REQUIRE(strlen(word) >= 4 && strlen(word) <= 12 &&
                !strcasestr(blocked, FORMAT("\n%s\n", word)));
    }
}
