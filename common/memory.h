// Allocation that cannot fail. When the system refuses, a reserve is given up so that the work at
// hand can end, and the shortage is noted for whoever decides what more to take on.
#pragma once

#include <stdbool.h>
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

// For a large block that one can do without. NULL notes a shortage.
void *memory_try(size_t size);

// Sets the reserve aside, unless it is there. Without it, a failed allocation ends the process.
bool memory_keep_reserve(void);
// Any thread may note a shortage. Taking the note clears it.
void memory_note_shortage(void);
bool memory_take_shortage(void);

// Copies into a fixed array; what does not fit is cut between UTF-8 characters.
void memory_set_string(char *target, size_t size, const char *text);
#define SET_STRING(array, text) memory_set_string(array, sizeof(array), text)

// For names of a few letters, where calling strcmp() costs more than comparing.
static inline bool memory_same_name(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}
