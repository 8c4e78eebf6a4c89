#include "server/players/play_key.h"

#include <ctype.h>
#include <sodium.h>
#include <string.h>

// No vowels, so that no key holds a word, and nothing that looks like another character.
static const char alphabet[] = "23456789bcdfghjkmnpqrstvwxyz";

enum { GROUP = 4, CHARACTERS = 16 };

static bool pack(const char *text, char packed[CHARACTERS + 1])
{
    size_t count = 0;
    for (; *text; text++) {
        if (*text == '-' || *text == ' ')
            continue;
        if (count == CHARACTERS || !strchr(alphabet, tolower((unsigned char)*text)))
            return false;
        packed[count++] = (char)tolower((unsigned char)*text);
    }
    packed[count] = '\0';
    return count == CHARACTERS;
}

PlayKey play_key_make(char *hash)
{
    PlayKey key = {""};
    for (size_t i = 0; i < sizeof key.text - 1; i++)
        key.text[i] =
            (char)(i % (GROUP + 1) == GROUP ? '-'
                                            : alphabet[randombytes_uniform(sizeof alphabet - 1)]);
    char packed[CHARACTERS + 1];
    pack(key.text, packed);
    memcpy(hash, token_hash(packed).hex, sizeof(TokenHash));
    return key;
}

bool play_key_is_shaped(const char *text)
{
    return pack(text, (char[CHARACTERS + 1]){0});
}

bool play_key_matches(const char *text, const char *hash)
{
    char packed[CHARACTERS + 1];
    return *hash && pack(text, packed) &&
           sodium_memcmp(token_hash(packed).hex, hash, sizeof(TokenHash)) == 0;
}
