#include "tests/support/test.h"

#include <ftw.h>
#include <signal.h>
#include <sodium.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/file.h"
#include "common/unicode.h"

enum { TIMEOUT_SECONDS = 180, MOST_TESTS = 1024 };

typedef struct {
    void (*run)(void *);
    void *argument;
} Cleanup;

static struct {
    const TTest *test;
    int rounds;
    TestPlace place;
} tests[MOST_TESTS];
static size_t test_total;
static Buffer cleanups;
static char run_folder[256];

void test_register(const TTest *test, int rounds, TestPlace place)
{
    if (test_total == MOST_TESTS)
        abort();
    tests[test_total].test = test;
    tests[test_total].rounds = rounds;
    tests[test_total++].place = place;
}

void test_fail(const char *file, int line, const char *what, const char *detail)
{
    _ck_assert_failed(file, line, what, "%s %.1500s", what, detail);
    abort();
}

void test_has(const char *file, int line, const char *text, const char *part, bool expected)
{
    if (!text || (strstr(text, part) != NULL) != expected)
        test_fail(file, line, FORMAT("expected %s\"%s\" in:", expected ? "" : "no ", part),
                  text ? text : "(null)");
}

void test_defer(void (*cleanup)(void *), void *argument)
{
    *BUFFER_PUSH(&cleanups, Cleanup) = (Cleanup){cleanup, argument};
}

void *test_keep(void *block)
{
    test_defer(free, block);
    return block;
}

size_t test_mark(void)
{
    return cleanups.length;
}

void test_release(size_t mark)
{
    while (cleanups.length > mark) {
        cleanups.length -= sizeof(Cleanup);
        Cleanup cleanup = BUFFER_ITEMS(&cleanups, Cleanup)[BUFFER_COUNT(&cleanups, Cleanup)];
        cleanup.run(cleanup.argument);
    }
}

static void clean_up(void)
{
    test_release(0);
}

const char *test_path(const char *name)
{
    const char *path = FORMAT("%s/%d/%s", run_folder, getpid(), name);
    REQUIRE(file_make_parents(path));
    return path;
}

const char *test_write(const char *name, const char *contents)
{
    const char *path = test_path(name);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fputs(contents, file) >= 0 && fclose(file) == 0);
    return path;
}

const char *test_read(const char *path, size_t *length)
{
    Buffer contents = {0};
    if (!file_read(path, 1 << 28, &contents))
        test_fail(__FILE__, __LINE__, "cannot read", path);
    if (length)
        *length = contents.length;
    return test_keep(buffer_string(&contents));
}

int test_count(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}

void test_fits_screen(const char *screen)
{
    if (test_count(screen, "\n") >= 24)
        test_fail(__FILE__, __LINE__, "more than 24 lines:", screen);
    for (const char *line = screen; *line; line += strspn(line, "\r\n")) {
        size_t length = strcspn(line, "\r\n");
        if (unicode_width(line, length) >= 80)
            test_fail(__FILE__, __LINE__, "too wide:", line);
        line += length;
    }
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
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
    const char *temporary = getenv("TMPDIR");
    snprintf(run_folder, sizeof run_folder, "%s/oraksil-test-XXXXXX",
             temporary ? temporary : "/tmp");
    if (sodium_init() < 0 || !mkdtemp(run_folder))
        return EXIT_FAILURE;
    SRunner *runner = gather_suites();
    static Buffer suite_names; // they outlive each test's own cleanups
    suite_names = cleanups;
    cleanups = (Buffer){0};
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    cleanups = suite_names;
    clean_up();
    nftw(run_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
