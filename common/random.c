#include "common/random.h"

#include <sodium.h>
#include <string.h>

#include "common/memory.h"

Random random_stream(const Key *key, uint32_t purpose, uint32_t index)
{
    Random random = {.key = key, .purpose = purpose, .index = index};
    random.used = sizeof random.block;
    return random;
}

static void refill(Random *random)
{
    uint8_t nonce[crypto_stream_chacha20_ietf_NONCEBYTES];
    const uint32_t words[] = {random->purpose, random->index, random->block_number++};
    for (size_t i = 0; i < sizeof nonce; i++)
        nonce[i] = (uint8_t)(words[i / 4] >> (i % 4 * 8));
    crypto_stream_chacha20_ietf(random->block, sizeof random->block, nonce, random->key->bytes);
    random->used = 0;
}

static uint32_t next_word(Random *random)
{
    if (random->used == sizeof random->block)
        refill(random);
    const uint8_t *bytes = random->block + random->used;
    random->used += 4;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

uint32_t random_below(Random *random, uint32_t bound)
{
    uint32_t uneven = -bound % bound; // 2^32 mod bound: these words would favour small results
    uint32_t word;
    do
        word = next_word(random);
    while (word < uneven);
    return word % bound;
}

Key random_fresh_key(KeySource *source)
{
    if (source->left == 0) {
        uint8_t seed[randombytes_SEEDBYTES];
        randombytes_buf(seed, sizeof seed);
        randombytes_buf_deterministic(source->keys, sizeof source->keys, seed);
        source->left = COUNT_OF(source->keys);
    }
    return source->keys[--source->left];
}

Key random_key_from_seed(const char *seed)
{
    Key key;
    crypto_hash_sha256(key.bytes, (const uint8_t *)seed, strlen(seed));
    return key;
}

bool random_key_from_hex(const char *hex, Key *key)
{
    return strlen(hex) == sizeof *key * 2 &&
           sodium_hex2bin(key->bytes, sizeof *key, hex, sizeof *key * 2, NULL, NULL, NULL) == 0;
}

Key random_key_hash(const Key *key)
{
    Key hash;
    crypto_hash_sha256(hash.bytes, key->bytes, sizeof *key);
    return hash;
}

static uint8_t hash_key[crypto_shorthash_KEYBYTES];

// Before main(), so that every thread may read it.
__attribute__((constructor)) static void make_hash_key(void)
{
    randombytes_buf(hash_key, sizeof hash_key);
}

uint64_t random_hash(const void *bytes, size_t length)
{
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, bytes, length, hash_key);
    return hash;
}
