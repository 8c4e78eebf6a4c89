// Strict JSON through cJSON. Each thread has its own trees.
#pragma once

#include <cJSON.h>

// Returns NULL unless all of `text` is one valid JSON value in UTF-8 with no U+0000 in it. The
// tree lasts until the thread's next call, or its json_read_release().
const cJSON *json_read(const char *text, size_t length);
void json_read_release(void);
