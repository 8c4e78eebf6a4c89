// A growing run of bytes. A zeroed Buffer is empty and owns nothing.
#pragma once

#include <stdint.h>
#include <string.h>

#include "common/memory.h"

typedef struct {
    char *data;
    size_t length, capacity;
} Buffer;

// Borrowed items of one type.
typedef struct {
    const void *items;
    size_t count;
} Span;

enum { BUFFER_LONGEST_INT = 20 };

void buffer_grow(Buffer *buffer, size_t extra);
void buffer_fini(Buffer *buffer);
// Writes up to BUFFER_LONGEST_INT bytes, and returns where they end.
char *buffer_put_int(char *at, int64_t value);
void buffer_append_thousandths(Buffer *buffer, int64_t value);
void buffer_append_hex(Buffer *buffer, const void *bytes, size_t length);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
// Replaces `removed` bytes at `offset` with `length` others.
void buffer_splice(Buffer *buffer, size_t offset, size_t removed, const void *bytes, size_t length);

// Returns room for `extra` bytes past the end; the caller adds what it used to `length`.
static inline char *buffer_reserve(Buffer *buffer, size_t extra)
{
    if (buffer->capacity - buffer->length <= extra)
        buffer_grow(buffer, extra);
    return buffer->data + buffer->length;
}

static inline void buffer_append(Buffer *buffer, const void *bytes, size_t length)
{
    if (length)
        memcpy(buffer_reserve(buffer, length), bytes, length);
    buffer->length += length;
}

static inline void buffer_append_string(Buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

static inline void buffer_append_char(Buffer *buffer, char byte)
{
    *buffer_reserve(buffer, 1) = byte;
    buffer->length++;
}

static inline void buffer_append_int(Buffer *buffer, int64_t value)
{
    char *end = buffer_put_int(buffer_reserve(buffer, BUFFER_LONGEST_INT), value);
    buffer->length = (size_t)(end - buffer->data);
}

// The contents as a C string, valid until the next change.
static inline char *buffer_string(Buffer *buffer)
{
    *buffer_reserve(buffer, 0) = '\0';
    return buffer->data;
}

// A Buffer also serves as an array: this appends one zeroed item and returns it.
static inline void *buffer_push(Buffer *buffer, size_t size)
{
    void *item = memset(buffer_reserve(buffer, size), 0, size);
    buffer->length += size;
    return item;
}

#define BUFFER_PUSH(buffer, Type) ((Type *)buffer_push(buffer, sizeof(Type)))
#define BUFFER_ITEMS(buffer, Type) ((Type *)(void *)(buffer)->data)
#define BUFFER_COUNT(buffer, Type) ((buffer)->length / sizeof(Type))
#define BUFFER_SPAN(buffer, Type) ((Span){(buffer)->data, BUFFER_COUNT(buffer, Type)})
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a declared name
#define BUFFER_EACH(buffer, Type, item)           \
    for (Type *item = BUFFER_ITEMS(buffer, Type); \
         item && item < BUFFER_ITEMS(buffer, Type) + BUFFER_COUNT(buffer, Type); item++)
// NOLINTEND(bugprone-macro-parentheses)
