// Tests register themselves, and each file is one Check suite.
#pragma once

#include <check.h>

#include "common/buffer.h"
#include <stdbool.h>
#include <stdlib.h>

typedef enum {
    TEST_ANYWHERE,
    TEST_LOCAL, // it needs a server of its own, so it is left out under ORAKSIL_TEST_SERVER
} TestPlace;

// Around all the tests of a process: they make and remove its folder.
bool test_open_run(void);
void test_close_run(void);
void test_register(const TTest *test, int rounds, TestPlace place);

#define TEST_WITH(name, rounds, place)                               \
    static void name(int round);                                     \
    __attribute__((constructor)) static void register_##name(void)   \
    {                                                                \
        static const TTest test = {#name, name, __FILE__, __LINE__}; \
        test_register(&test, (int)(rounds), place);                  \
    }                                                                \
    static void name(__attribute__((unused)) int round)

#define TEST(name) TEST_WITH(name, 1, TEST_ANYWHERE)
// Runs once for each `round` from 0.
#define TEST_EACH(name, rounds) TEST_WITH(name, rounds, TEST_ANYWHERE)
#define LOCAL_TEST(name) TEST_WITH(name, 1, TEST_LOCAL)
#define LOCAL_TEST_EACH(name, rounds) TEST_WITH(name, rounds, TEST_LOCAL)

// Check reports every passed assertion to its parent, which is too slow for hot loops.
#define REQUIRE(condition) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, #condition, ""))
#define ASSERT_HAS(text, part) test_has(__FILE__, __LINE__, text, part, true)
#define ASSERT_LACKS(text, part) test_has(__FILE__, __LINE__, text, part, false)

_Noreturn void test_fail(const char *file, int line, const char *what, const char *detail);
void test_has(const char *file, int line, const char *text, const char *part, bool expected);

// Runs `cleanup` when the test has passed, latest first.
void test_defer(void (*cleanup)(void *), void *argument);
// Runs the cleanups that were added since the mark, so that a long test stays small.
size_t test_mark(void);
void test_release(size_t mark);
// These last until the test ends.
void *test_keep(void *block);
#define FORMAT(...) ((char *)test_keep(memory_format(__VA_ARGS__)))
// A path in the test's own folder.
const char *test_path(const char *name);
const char *test_write(const char *name, const char *contents);
const char *test_read(const char *path, size_t *length);
// How often `part` occurs.
int test_count(const char *text, const char *part);
// Every line of `screen` fits 80 columns, and all of it fits 24 lines.
void test_fits_screen(const char *screen);
