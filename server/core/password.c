#include "server/core/password.h"

#include <assert.h>
#include <sodium.h>
#include <stdlib.h>

#include "common/unicode.h"

static_assert(sizeof(((Account *)0)->password_hash) >= crypto_pwhash_argon2id_STRBYTES,
              "room for a hash");

static void wipe(char *text)
{
    sodium_memzero(text, strlen(text));
    free(text);
}

bool password_hash(const Password *password, Account *account)
{
    char *normal = unicode_nfkc(password->text);
    int failed = crypto_pwhash_argon2id_str(account->password_hash, normal, strlen(normal),
                                            crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE,
                                            crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE);
    wipe(normal);
    return !failed;
}

bool password_matches(const Password *password, const Account *account)
{
    char *normal = unicode_nfkc(password->text);
    int failed = crypto_pwhash_argon2id_str_verify(account->password_hash, normal, strlen(normal));
    wipe(normal);
    return !failed;
}
