#pragma once

#include "common/buffer.h"

// Breaks the lines from `start` on between words, so that they stay under `width` columns. What is
// carried over is indented, so nobody's chat can pose as a line of its own.
void wrap_lines(Buffer *text, size_t start, size_t width);
