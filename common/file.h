#pragma once

#include <stdbool.h>

#include "common/buffer.h"

// Appends the whole file. On failure errno says why; EFBIG is a file of more than `limit` bytes.
bool file_read(const char *path, size_t limit, Buffer *contents);
// Makes the folders above `path`, for their owner only.
bool file_make_parents(const char *path);
