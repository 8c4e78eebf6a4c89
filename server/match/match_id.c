#include "server/match/match_id.h"

#include "server/store/store.h"

enum { NUMBER_BITS = 40 };

int64_t match_id_before_first(int64_t epoch)
{
    return epoch << NUMBER_BITS;
}

MatchName match_name(int64_t id)
{
    MatchName name = {""};
    char *end = buffer_put_int(name.text, (int64_t)((uint64_t)id >> NUMBER_BITS));
    *end++ = '-';
    *buffer_put_int(end, id & ((INT64_C(1) << NUMBER_BITS) - 1)) = '\0';
    return name;
}

// Reads digits up to `end`; 0 if there are none, or others, or the number passes `most`.
static int64_t read_number(const char **text, char end, int64_t most)
{
    int64_t number = 0;
    for (; **text >= '0' && **text <= '9' && number <= most; (*text)++)
        number = number * 10 + (**text - '0');
    return number <= most && *(*text)++ == end ? number : 0;
}

int64_t match_id_of(const char *name)
{
    int64_t epoch = read_number(&name, '-', STORE_LAST_EPOCH);
    int64_t number = epoch ? read_number(&name, '\0', (INT64_C(1) << NUMBER_BITS) - 1) : 0;
    return number ? epoch << NUMBER_BITS | number : 0;
}
