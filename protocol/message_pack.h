// Any message as text that another process can turn back into the same struct. It is JSON in which
// each Value and each event names its type. A JSON field holds text that is packed already.
#pragma once

#include "protocol/message_copy.h"

// Orders `const Message *` by name and row, which together identify a type.
int message_compare_types(const void *a, const void *b);

void message_pack(Buffer *out, Value value);
// Without its type, as an item of a LIST is packed.
void message_pack_item(Buffer *out, const Message *message, const void *object);
// `types` is sorted by message_compare_types(). If the text has another type or does not fit, the
// copy's message is NULL. Either way it needs message_copy_fini().
MessageCopy message_unpack(const char *text, Span types);
