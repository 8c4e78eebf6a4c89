#pragma once

#include "common/buffer.h"

// Appends a JSON Schema for any one request, reply or push, made from the declarations. A message
// is a reply if its row starts with "reply.", and a push if with "push.".
void schema_write(Buffer *out);
