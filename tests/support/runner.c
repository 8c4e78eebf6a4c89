#include <signal.h>
#include <stdlib.h>

#include "tests/support/test.h"

enum { TIMEOUT_SECONDS = 180, MOST_TESTS = 1024 };

static struct {
    const TTest *test;
    int rounds;
    TestPlace place;
} tests[MOST_TESTS];
static size_t test_total;
static size_t run_mark; // what is kept before it outlives each test

void test_register(const TTest *test, int rounds, TestPlace place)
{
    if (test_total == MOST_TESTS)
        abort();
    tests[test_total].test = test;
    tests[test_total].rounds = rounds;
    tests[test_total++].place = place;
}

static void clean_up(void)
{
    test_release(run_mark);
}

static SRunner *gather_suites(void)
{
    SRunner *runner = srunner_create(NULL);
    TCase *tcase = NULL;
    const char *file = "";
    for (size_t i = 0; i < test_total; i++) {
        if (tests[i].place == TEST_LOCAL && getenv("ORAKSIL_TEST_SERVER"))
            continue;
        if (!tcase || strcmp(file, tests[i].test->file) != 0) {
            file = tests[i].test->file;
            const char *base = strrchr(file, '/') + 1;
            const char *name = FORMAT("%.*s", (int)strcspn(base, "."), base);
            Suite *suite = suite_create(name);
            tcase = tcase_create(name);
            tcase_set_timeout(tcase, TIMEOUT_SECONDS);
            tcase_add_checked_fixture(tcase, NULL, clean_up);
            suite_add_tcase(suite, tcase);
            srunner_add_suite(runner, suite);
        }
        tcase_add_loop_test(tcase, tests[i].test, 0, tests[i].rounds);
    }
    return runner;
}

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    if (!test_open_run())
        return EXIT_FAILURE;
    SRunner *runner = gather_suites();
    run_mark = test_mark();
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    test_close_run();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
