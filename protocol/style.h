#pragma once

#include <stddef.h>

enum { STYLE_RED = 31, STYLE_GREEN = 32, STYLE_YELLOW = 33, STYLE_GRAY = 90 };

// The terminal code of one of chalk's style names, in any letter case; 0 if it is none.
int style_code(const char *name, size_t length);
