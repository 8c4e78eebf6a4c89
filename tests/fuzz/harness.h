// What each libFuzzer target has. It may use the tests' helpers, and REQUIRE for what must hold.
#pragma once

#include "tests/support/test.h"

// `input` has a NUL after its end, and may be changed.
void fuzz(char *input, size_t length);
