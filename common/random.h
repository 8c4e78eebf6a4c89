// Unbiased draws from ChaCha20. A key, a purpose and an index name a stream, so what is drawn for
// one purpose never moves another, and no position needs to be stored.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t bytes[32];
} Key;

// Borrows its key.
typedef struct {
    const Key *key;
    uint32_t purpose, index, block_number, used;
    uint8_t block[64];
} Random;

// Fresh keys, fetched from the system in bulk. A zeroed one is ready to use.
typedef struct {
    Key keys[64];
    size_t left;
} KeySource;

Random random_stream(const Key *key, uint32_t purpose, uint32_t index);
// 0 to `bound` - 1.
uint32_t random_below(Random *random, uint32_t bound);

Key random_fresh_key(KeySource *source);
Key random_key_from_seed(const char *seed);
bool random_key_from_hex(const char *hex, Key *key);
// For hash tables. It differs from run to run.
uint64_t random_hash(const void *bytes, size_t length);
// SHA-256 of its 32 bytes.
Key random_key_hash(const Key *key);
