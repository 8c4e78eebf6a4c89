#include "server/games/baseball/baseball.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/fixture.h"

enum { SECRETS = 504 };

static char numbers[SECRETS][12];

__attribute__((constructor)) static void list_numbers(void)
{
    for (int n = 111, count = 0; n <= 987; n++) {
        int a = n / 100, b = n / 10 % 10, c = n % 10;
        if (b && c && a != b && b != c && a != c)
            snprintf(numbers[count++], sizeof *numbers, "%d", n);
    }
}

// Strikes in the tens, balls in the ones.
static int score(const char *secret, const char *guess)
{
    Judged judged = baseball_judge(secret, guess);
    return judged.strikes * 10 + judged.balls;
}

TEST(known_answers)
{
    ck_assert_int_eq(score("425", "123"), 10);
    ck_assert_int_eq(score("425", "456"), 11);
    ck_assert_int_eq(score("425", "789"), 0);
    ck_assert_int_eq(score("713", "145"), 1);
    ck_assert_int_eq(score("713", "671"), 2);
    ck_assert_int_eq(score("713", "216"), 10);
    const char *left = "";
    for (int i = 0; i < SECRETS; i++)
        if (score(numbers[i], "123") == 11 && score(numbers[i], "356") == 10 &&
            score(numbers[i], "327") == 20 && score(numbers[i], "489") == 1)
            left = FORMAT("%s%s ", left, numbers[i]);
    ck_assert_str_eq(left, "324 328 ");
}

TEST(any_first_guess_splits_the_secrets_alike)
{
    const int expected[31] = {[0] = 120, 180, 54, 2, [10] = 90, 36, 3, [20] = 18, [30] = 1};
    for (int guess = 0; guess < SECRETS; guess++) {
        int counts[31] = {0};
        for (int secret = 0; secret < SECRETS; secret++)
            counts[score(numbers[secret], numbers[guess])]++;
        REQUIRE(memcmp(counts, expected, sizeof counts) == 0);
    }
}

TEST(the_smallest_consistent_number_takes_2450_guesses)
{
    int total = 0, worst = 0;
    for (int secret = 0; secret < SECRETS; secret++) {
        int guesses[SECRETS], count = 0;
        for (int next = 0; next <= secret; next++) {
            bool fits = true;
            for (int i = 0; i < count; i++)
                fits &= score(numbers[next], numbers[guesses[i]]) ==
                        score(numbers[secret], numbers[guesses[i]]);
            if (fits)
                guesses[count++] = next;
        }
        total += count;
        worst = MAX(worst, count);
    }
    ck_assert_int_eq(total, 2450);
    ck_assert_int_eq(worst, 8);
}

TEST(refusals_come_in_their_order)
{
    static const char *const cases[][2] = {{"+12", "not_digits"},   {"-12", "not_digits"},
                                           {"0000x", "not_digits"}, {"1 2 3", "not_digits"},
                                           {"", "wrong_length"},    {"0011", "wrong_length"},
                                           {"001", "has_zero"},     {"121", "repeated_digit"}};
    Match *match = fixture_match("baseball", "", 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_str_eq(fixture_move(match, cases[i][0]), cases[i][1]);
    match = fixture_match("baseball", "5 zero", 1);
    ck_assert_str_eq(fixture_move(match, "123"), "wrong_length");
    ck_assert_str_eq(fixture_move(match, "01234"), "");
}

TEST(secrets_are_equally_likely)
{
    enum { EACH = 40 };
    int counts[1000] = {0};
    for (int seed = 0; seed < SECRETS * EACH; seed++)
        counts[strtol(((const Baseball *)fixture_match("baseball", "", seed)->state)->secret, NULL,
                      10)]++;
    double chi_square = 0;
    for (int i = 0; i < SECRETS; i++) {
        int off = counts[strtol(numbers[i], NULL, 10)] - EACH;
        chi_square += (double)off * off / EACH;
    }
    ck_assert_double_lt(chi_square, 610); // 503 degrees of freedom, p = 0.001
}

TEST(a_match_ends_at_the_move_limit)
{
    Match *match = fixture_match("baseball", "", 1);
    const char *wrong = strcmp(((const Baseball *)match->state)->secret, "123") ? "123" : "456";
    while (match->status == STATUS_PLAYING)
        fixture_move(match, wrong);
    ck_assert_int_eq(match->turn, 5000);
    ASSERT_JSON(fixture_events(match, 0), "-1.reason", "'move_limit'");
    ASSERT_JSON(fixture_view(match), "status", "'lost'");
}
