#include "tests/support/test.h"

#include <ftw.h>
#include <sodium.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/file.h"
#include "common/unicode.h"

typedef struct {
    void (*run)(void *);
    void *argument;
} Cleanup;

static Buffer cleanups;
static char run_folder[256];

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

bool test_open_run(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(run_folder, sizeof run_folder, "%s/oraksil-test-XXXXXX",
             temporary ? temporary : "/tmp");
    return sodium_init() >= 0 && mkdtemp(run_folder);
}

void test_close_run(void)
{
    test_release(0);
    nftw(run_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
