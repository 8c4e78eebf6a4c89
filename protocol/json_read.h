// Strict JSON through cJSON. Each thread has its own trees.
#pragma once

#include <cJSON.h>

#include "common/buffer.h"

// Returns NULL unless all of `text` is one valid JSON value in UTF-8 with no U+0000 in it. The
// tree lasts until the thread's next call, or its json_read_release().
const cJSON *json_read(const char *text, size_t length);
void json_read_release(void);

typedef struct {
    const char *text;
    size_t length;
} JsonPiece;

// Appends a JsonPiece for each item of an array, or each member of an object, without checking
// them. A tree takes fifteen times the memory of its text, so a long array is read item by item.
bool json_split(JsonPiece whole, char opening, Buffer *pieces);
