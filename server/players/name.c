#include "server/players/name.h"

#include <stdlib.h>

#include "common/likeness.h"
#include "common/unicode.h"

#define SEPARATORS "-:"

const Message refusal_bad_name = {REFUSAL("bad_name", "error.bad_name")};
const Message refusal_name_taken = {REFUSAL("name_taken", "error.name_taken")};
const Message refusal_no_player = {REFUSAL("no_player", "error.no_player")};

static bool is_valid(const char *text)
{
    size_t count = unicode_count(text);
    return count >= NAME_FEWEST && count <= NAME_MOST && unicode_is_word(text, "_-");
}

// It is shown as typed, unless only its compared form is letters, as with ① for 1.
bool name_parse(const char *text, Name *name, Refusal *refusal)
{
    char *typed = unicode_nfc(text), *normal = unicode_nfkc(text), *key = unicode_fold(normal);
    bool valid = is_valid(normal);
    SET_STRING(name->shown, !valid || is_valid(typed) ? typed : normal);
    SET_STRING(name->key, key);
    free(typed);
    free(normal);
    free(key);
    if (!valid)
        *refusal = (Refusal){.kind = &refusal_bad_name, .min = NAME_FEWEST, .max = NAME_MOST};
    return valid;
}

// Whether all but a number and separators looks like `stem`.
static bool looks_like(const char *likeness, const char *stem)
{
    char *wanted = likeness_of(stem);
    const char *at = likeness, *due = wanted;
    for (; *due && *at && (*at == *due || strchr(SEPARATORS, *at)); at++)
        due += *at == *due;
    bool alike = !*due && !at[strspn(at, SEPARATORS "23456789lo")]; // 1 and 0 look like l and o
    free(wanted);
    return alike;
}

bool name_is_reserved(const Name *name)
{
    static const char *const stems[] = {"guest",   "oraksil",   "server",  "admin", "operator",
                                        "boteasy", "botnormal", "bothard", "손님",  "오락실",
                                        "운영자",  "관리자",    "서버"};
    char *likenesses[] = {likeness_of(name->shown), likeness_of(name->key)};
    bool reserved = false;
    for (size_t i = 0; i < COUNT_OF(likenesses); i++) {
        for (size_t stem = 0; stem < COUNT_OF(stems); stem++)
            reserved |= looks_like(likenesses[i], stems[stem]);
        free(likenesses[i]);
    }
    return reserved;
}
