#include "server/core/name.h"

#include <stdlib.h>

#include "common/unicode.h"

const Message refusal_bad_name = {REFUSAL("bad_name", "error.bad_name")};
const Message refusal_name_taken = {REFUSAL("name_taken", "error.name_taken")};
const Message refusal_no_player = {REFUSAL("no_player", "error.no_player")};

bool name_parse(const char *text, Name *name, Refusal *refusal)
{
    char *shown = unicode_nfkc(text), *key = unicode_fold(shown);
    size_t count = unicode_count(shown);
    bool valid = count >= NAME_FEWEST && count <= NAME_MOST && unicode_is_word(shown, "_-");
    SET_STRING(name->shown, shown);
    SET_STRING(name->key, key);
    free(shown);
    free(key);
    if (!valid)
        *refusal = (Refusal){.kind = &refusal_bad_name, .min = NAME_FEWEST, .max = NAME_MOST};
    return valid;
}

bool name_is_reserved(const Name *name)
{
    static const char *const stems[] = {"guest", "oraksil", "server", "admin",
                                        "손님",  "오락실",  "운영자"};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        size_t length = strlen(stems[i]);
        if (strncmp(name->key, stems[i], length) == 0 &&
            !name->key[length + strspn(name->key + length, "0123456789_-")])
            return true;
    }
    return false;
}
