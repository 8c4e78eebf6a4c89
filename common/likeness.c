#include "common/likeness.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "common/unicode.h"

typedef struct {
    int32_t point;
    const char *looks_like;
} Lookalike;

static const Lookalike lookalikes[] = {
#include "common/lookalikes.inc"
};

static int by_point(const void *point, const void *entry)
{
    return *(const int32_t *)point - ((const Lookalike *)entry)->point;
}

static bool is_accent(int32_t point)
{
    return point >= 0x300 && point <= 0x36f;
}

static char *replace_lookalikes(const char *text)
{
    Buffer out = {0};
    uint8_t *apart = utf8proc_NFD((const uint8_t *)text);
    for (const uint8_t *at = apart; *at;) {
        int32_t point;
        size_t size = (size_t)utf8proc_iterate(at, -1, &point);
        const Lookalike *found =
            bsearch(&point, lookalikes, COUNT_OF(lookalikes), sizeof *found, by_point);
        if (found || point == '_')
            buffer_append_string(&out, found ? found->looks_like : "-");
        else if (!is_accent(point))
            buffer_append(&out, at, size);
        at += size;
    }
    free(apart);
    return buffer_string(&out);
}

// Once with capitals, since I looks like l, and once without, since m looks like rn.
char *likeness_of(const char *name)
{
    char *normal = unicode_nfkc(name);
    char *first = replace_lookalikes(normal), *folded = unicode_fold(first);
    char *second = replace_lookalikes(folded);
    free(normal);
    free(first);
    free(folded);
    return second;
}
