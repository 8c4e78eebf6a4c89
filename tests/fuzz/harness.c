#include "tests/fuzz/harness.h"

#include <sodium.h>
#include <stdlib.h>

#include "tests/support/fixture.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
int __real_crypto_pwhash_argon2id_str(char *hash, const char *password, unsigned long long length,
                                      unsigned long long passes, size_t memory);
int __wrap_crypto_pwhash_argon2id_str(char *hash, const char *password, unsigned long long length);

int __wrap_crypto_pwhash_argon2id_str(char *hash, const char *password, unsigned long long length)
{
    return __real_crypto_pwhash_argon2id_str(hash, password, length,
                                             crypto_pwhash_argon2id_OPSLIMIT_MIN,
                                             crypto_pwhash_argon2id_MEMLIMIT_MIN);
}
// NOLINTEND(bugprone-reserved-identifier)

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static size_t mark;
    if (!mark) {
        REQUIRE(test_open_run() && fixture_content());
        atexit(test_close_run);
        mark = test_mark();
    }
    char *input = test_keep(memory_zeroed(length + 1));
    fuzz(length ? memcpy(input, bytes, length) : input, length);
    test_release(mark);
    return 0;
}
