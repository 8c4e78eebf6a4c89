// A message together with all that its fields borrow, so that it can be written later or on another
// thread.
#pragma once

#include "protocol/message.h"

typedef struct {
    Value value;
    Buffer blocks; // void *
} MessageCopy;

MessageCopy message_copy(Value value);
// Takes a block from malloc(), and returns it.
void *message_copy_own(MessageCopy *copy, void *block);
void message_copy_fini(MessageCopy *copy);
