#include "common/unicode.h"

#include <assert.h>
#include <ctype.h>
#include <utf8proc.h>

// Returns the bytes read; an invalid byte reads as the code point -1.
static size_t decode(const char *text, size_t length, int32_t *point)
{
    ssize_t size = utf8proc_iterate((const uint8_t *)text, (ssize_t)length, point);
    if (size > 0)
        return (size_t)size;
    *point = -1;
    return 1;
}

bool unicode_is_ascii(const char *text, size_t length)
{
    unsigned char seen = 0;
    for (size_t i = 0; i < length; i++)
        seen |= (unsigned char)text[i];
    return seen < 0x80;
}

size_t unicode_valid_length(const char *text, size_t length)
{
    size_t at = 0;
    while (at < length) {
        int32_t point = 0;
        size_t size = text[at] & 0x80 ? decode(text + at, length - at, &point) : 1;
        if (point < 0)
            break;
        at += size;
    }
    return at;
}

size_t unicode_first_length(const char *text)
{
    size_t length = 1;
    while ((text[length] & 0xc0) == 0x80)
        length++;
    return length;
}

size_t unicode_count(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

size_t unicode_width(const char *text, size_t length)
{
    size_t width = 0;
    for (size_t at = 0; at < length;) {
        if (text[at] == '\x1b') {
            while (at < length && text[at++] != 'm')
                continue;
        } else if (text[at] & 0x80) {
            int32_t point;
            at += decode(text + at, length - at, &point);
            width += (size_t)utf8proc_charwidth(point);
        } else {
            at++;
            width++;
        }
    }
    return width;
}

static char *normalize(const char *text, int options)
{
    uint8_t *result = NULL;
    options |= UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    utf8proc_map((const uint8_t *)text, 0, &result, (utf8proc_option_t)options);
    assert(result);
    return (char *)result;
}

char *unicode_nfc(const char *text)
{
    return normalize(text, 0);
}

char *unicode_nfkc(const char *text)
{
    return normalize(text, UTF8PROC_COMPAT);
}

char *unicode_fold(const char *text)
{
    return normalize(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
}

bool unicode_is_word(const char *text, const char *others)
{
    for (size_t at = 0, length = strlen(text); at < length;) {
        int32_t point;
        at += decode(text + at, length - at, &point);
        const utf8proc_property_t *property = utf8proc_get_property(point);
        int category = property->category;
        bool letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
        bool listed = point > 0 && point < 0x80 && strchr(others, point);
        if (property->ignorable || !(letter || listed || category == UTF8PROC_CATEGORY_ND))
            return false;
    }
    return true;
}

static bool is_inert(int32_t point)
{
    enum { ZERO_WIDTH_NON_JOINER = 0x200c, ZERO_WIDTH_JOINER = 0x200d };
    switch (utf8proc_category(point)) {
    case UTF8PROC_CATEGORY_CF:
        return point == ZERO_WIDTH_NON_JOINER || point == ZERO_WIDTH_JOINER;
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return false;
    default:
        return point >= 0;
    }
}

void unicode_append_inert(Buffer *out, const char *text)
{
    for (size_t at = 0, length = strlen(text); at < length;) {
        size_t plain = at;
        while (text[at] >= ' ' && text[at] <= '~')
            at++;
        buffer_append(out, text + plain, at - plain);
        if (at == length)
            break;
        int32_t point;
        size_t size = decode(text + at, length - at, &point);
        if (is_inert(point))
            buffer_append(out, text + at, size);
        else
            buffer_append_string(out, "\ufffd");
        at += size;
    }
}

char *unicode_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

size_t unicode_distance(const char *a, const char *b)
{
    enum { LONGEST = 24 };
    size_t rows = strlen(a), columns = strlen(b);
    if (rows > LONGEST || columns > LONGEST)
        return MAX(rows, columns);
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}
