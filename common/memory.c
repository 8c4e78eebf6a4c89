#include "common/memory.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RESERVE_BYTES = 32 << 20 };

// It is never touched, so it takes only address space.
static _Atomic(void *) reserve;
static atomic_bool shortage;

bool memory_keep_reserve(void)
{
    if (!reserve)
        reserve = malloc(RESERVE_BYTES);
    return reserve != NULL;
}

void memory_note_shortage(void)
{
    shortage = true;
}

bool memory_take_shortage(void)
{
    return shortage && atomic_exchange(&shortage, false);
}

void *memory_try(size_t size)
{
    void *block = malloc(size);
    if (!block)
        memory_note_shortage();
    return block;
}

static void give_up_reserve(void)
{
    memory_note_shortage();
    free(atomic_exchange(&reserve, NULL));
}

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
    void *block = memory_resize(NULL, size);
    explicit_bzero(block, size);
    return block;
}

void *memory_resize(void *block, size_t size)
{
    size = size ? size : 1;
    void *resized = block ? realloc(block, size) : malloc(size);
    if (resized)
        return resized;
    give_up_reserve();
    return checked(realloc(block, size));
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
    if (length >= 0)
        return text;
    give_up_reserve();
    va_start(arguments, format);
    length = vasprintf(&text, format, arguments);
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
