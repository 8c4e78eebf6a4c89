#include "common/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *block)
{
    if (!block) {
        fputs("oraksil: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *memory_zeroed(size_t size)
{
    // Not calloc, which bypasses glibc's per-thread cache.
    void *block = checked(malloc(size ? size : 1));
    explicit_bzero(block, size);
    return block;
}

void *memory_resize(void *block, size_t size)
{
    return checked(realloc(block, size ? size : 1));
}

void *memory_copy(const void *block, size_t size)
{
    void *copy = memory_resize(NULL, size);
    return size ? memcpy(copy, block, size) : copy;
}

char *memory_string(const char *text)
{
    return memory_copy(text, strlen(text) + 1);
}

char *memory_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

void memory_set_string(char *target, size_t size, const char *text)
{
    size_t length = strnlen(text, size - 1);
    while (length > 0 && (text[length] & 0xc0) == 0x80)
        length--;
    memcpy(target, text, length);
    target[length] = '\0';
}
