// Strict JSON through cJSON, which keeps global state: only one thread may call these.
#pragma once

#include <cJSON.h>

// Returns NULL unless all of `text` is one valid JSON value in UTF-8 with no U+0000 in it. The
// tree lasts until the next call, or until json_read_release().
const cJSON *json_read(const char *text, size_t length);
void json_read_release(void);
