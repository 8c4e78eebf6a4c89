#include "server/core/password.h"

#include <assert.h>
#include <sodium.h>
#include <stdlib.h>

#include "common/unicode.h"

static_assert(sizeof(((Secrets *)0)->password_hash) >= crypto_pwhash_argon2id_STRBYTES,
              "room for a hash");

// As a typed line would carry it.
static char *normalize(const Password *password)
{
    char *normal = unicode_nfkc(password->text);
    for (char *tab = normal; (tab = strchr(tab, '\t'));)
        *tab = ' ';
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
    return !failed;
}

bool password_matches(const Password *password, const Secrets *secrets)
{
    char *normal = normalize(password);
    int failed = crypto_pwhash_argon2id_str_verify(secrets->password_hash, normal, strlen(normal));
    wipe(normal);
    return !failed;
}
