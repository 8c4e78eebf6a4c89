#include "common/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALLEST_CAPACITY = 64 };

void buffer_grow(Buffer *buffer, size_t extra)
{
    size_t needed = buffer->length + extra + 1;
    buffer->capacity = MAX(MAX(needed, buffer->capacity * 2), SMALLEST_CAPACITY);
    buffer->data = memory_resize(buffer->data, buffer->capacity);
}

void buffer_fini(Buffer *buffer)
{
    free(buffer->data);
    *buffer = (Buffer){0};
}

char *buffer_put_int(char *at, int64_t value)
{
    uint64_t magnitude = (uint64_t)value;
    if (value < 0) {
        *at++ = '-';
        magnitude = -magnitude;
    }
    char *end = at + 1;
    for (uint64_t power = 10; power <= magnitude; power *= 10)
        end++;
    at = end;
    do
        *--at = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    return end;
}

void buffer_append_thousandths(Buffer *buffer, int64_t value)
{
    buffer_printf(buffer, "%.3f", (double)value / 1000);
}

void buffer_append_hex(Buffer *buffer, const void *bytes, size_t length)
{
    char *at = buffer_reserve(buffer, length * 2);
    buffer->length += length * 2;
    for (const uint8_t *byte = bytes; length--; byte++) {
        *at++ = "0123456789abcdef"[*byte >> 4];
        *at++ = "0123456789abcdef"[*byte & 15];
    }
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list measuring, writing;
    va_start(measuring, format);
    va_copy(writing, measuring);
    size_t length = (size_t)vsnprintf(NULL, 0, format, measuring);
    vsnprintf(buffer_reserve(buffer, length), length + 1, format, writing);
    buffer->length += length;
    va_end(writing);
    va_end(measuring);
}

void buffer_splice(Buffer *buffer, size_t offset, size_t removed, const void *bytes, size_t length)
{
    buffer_reserve(buffer, length);
    char *at = buffer->data + offset;
    memmove(at + length, at + removed, buffer->length - offset - removed);
    if (length)
        memcpy(at, bytes, length);
    buffer->length = buffer->length - removed + length;
}
