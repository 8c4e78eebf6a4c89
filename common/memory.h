// Allocation that cannot fail: every queue is bounded, so running out of memory ends the process.
#pragma once

#include <stddef.h>
#include <sys/param.h> // MIN and MAX

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, Type, member) \
    ((Type *)(void *)((char *)(pointer)-offsetof(Type, member)))
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

// The caller releases each result with free().
void *memory_zeroed(size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *block, size_t size) __attribute__((returns_nonnull));
char *memory_string(const char *text) __attribute__((returns_nonnull));
char *memory_format(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

// Copies into a fixed array; what does not fit is cut between UTF-8 characters.
void memory_set_string(char *target, size_t size, const char *text);
#define SET_STRING(array, text) memory_set_string(array, sizeof(array), text)

// For names of a few letters, where calling strcmp() costs more than comparing.
static inline _Bool memory_same_name(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}
