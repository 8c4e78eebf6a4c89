#include "server/players/password.h"

#include <assert.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/unicode.h"

static_assert(sizeof(((Secrets *)0)->password_hash) >= crypto_pwhash_argon2id_STRBYTES,
              "room for a hash");

// As a typed line would carry it.
static char *normalize(const Password *password)
{
    char *normal = unicode_nfkc(password->text);
    for (char *entry = normal; (entry = strchr(entry, '\t'));)
        *entry = ' ';
    const char *trimmed = unicode_trim(normal);
    return memmove(normal, trimmed, strlen(trimmed) + 1);
}

static void wipe(char *text)
{
    sodium_memzero(text, strlen(text));
    free(text);
}

bool password_hash(const Password *password, Secrets *secrets)
{
    char *normal = normalize(password);
    int failed = crypto_pwhash_argon2id_str(secrets->password_hash, normal, strlen(normal),
                                            crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE,
                                            crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE);
    wipe(normal);
    if (failed)
        memory_note_shortage();
    return !failed;
}

static bool decode(const char *text, uint8_t *bytes, size_t size, size_t *length)
{
    return sodium_base642bin(bytes, size, text, strlen(text), NULL, length, NULL,
                             sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0;
}

// libsodium's own check reports a lack of memory as a wrong password.
PasswordCheck password_check(const Password *password, const Secrets *secrets)
{
    char kibibytes[11], passes[11], salt_text[64], hash_text[64];
    uint8_t salt[crypto_pwhash_argon2id_SALTBYTES], stored[48], hash[sizeof stored];
    size_t salt_length, length;
    if (sscanf(secrets->password_hash, "$argon2id$v=19$m=%10[0-9],t=%10[0-9],p=1$%63[^$]$%63s",
               kibibytes, passes, salt_text, hash_text) != 4 ||
        !decode(salt_text, salt, sizeof salt, &salt_length) || salt_length != sizeof salt ||
        !decode(hash_text, stored, sizeof stored, &length))
        return PASSWORD_WRONG;
    char *normal = normalize(password);
    int failed = crypto_pwhash_argon2id(
        hash, length, normal, strlen(normal), salt, strtoull(passes, NULL, 10),
        strtoull(kibibytes, NULL, 10) << 10, crypto_pwhash_argon2id_ALG_ARGON2ID13);
    wipe(normal);
    if (failed) {
        memory_note_shortage();
        return PASSWORD_UNCHECKED;
    }
    return sodium_memcmp(hash, stored, length) == 0 ? PASSWORD_RIGHT : PASSWORD_WRONG;
}
