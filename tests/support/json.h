// Reading JSON in tests, with cJSON alone. Results last until the test ends.
#pragma once

#include <cJSON.h>
#include <stdbool.h>

#include "tests/support/test.h"

const cJSON *json_parse(const char *text);
// A path such as `view.legal.0`; `-1` is an array's last item. NULL if it is not there.
const cJSON *json_at(const cJSON *json, const char *path);
// These fail the test when the value is missing or of another type.
long json_int(const cJSON *json, const char *path);
const char *json_text(const cJSON *json, const char *path);
bool json_bool(const cJSON *json, const char *path);
const char *json_print(const cJSON *json);
// Keeps a line of the protocol for tests/check_contract.py, if ORAKSIL_TEST_TRAFFIC names a file.
const cJSON *json_traffic(const cJSON *line);
// With ' for ", which keeps literals readable.
char *json_quotes(char *text);

#define ASSERT_JSON(json, path, ...) \
    ck_assert_str_eq(json_print(json_at(json, path)), json_quotes(FORMAT(__VA_ARGS__)))
#define ASSERT_REFUSED(reply, code) ck_assert_str_eq(json_text(reply, "error.code"), code)
