#include "server/players/token.h"

#include <sodium.h>
#include <string.h>

#define PREFIX "ork_"

Token token_make(void)
{
    Token token = {PREFIX};
    uint8_t bytes[(sizeof token - sizeof PREFIX) / 2];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(token.text + strlen(PREFIX), sizeof token - strlen(PREFIX), bytes, sizeof bytes);
    return token;
}

bool token_is_shaped(const char *text)
{
    return strlen(text) == sizeof(Token) - 1 && strncmp(text, PREFIX, strlen(PREFIX)) == 0;
}

TokenHash token_hash(const char *text)
{
    TokenHash hash;
    uint8_t digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digest, (const uint8_t *)text, strlen(text));
    sodium_bin2hex(hash.hex, sizeof hash, digest, sizeof digest);
    return hash;
}
