#include "protocol/style.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include "common/memory.h"

static bool is(const char *name, size_t length, const char *word)
{
    return length == strlen(word) && strncasecmp(name, word, length) == 0;
}

static int color_code(const char *name, size_t length)
{
    static const char *const colors[] = {"black", "red",     "green", "yellow",
                                         "blue",  "magenta", "cyan",  "white"};
    enum { NORMAL = 30, BRIGHT = 90, SUFFIX = sizeof "bright" - 1 };
    if (is(name, length, "gray") || is(name, length, "grey"))
        return STYLE_GRAY;
    bool bright = length > SUFFIX && is(name + length - SUFFIX, SUFFIX, "bright");
    for (size_t i = 0; i < COUNT_OF(colors); i++)
        if (is(name, length - (bright ? SUFFIX : 0), colors[i]))
            return (bright ? BRIGHT : NORMAL) + (int)i;
    return 0;
}

int style_code(const char *name, size_t length)
{
    static const struct {
        const char *name;
        int code;
    } modifiers[] = {{"bold", 1},    {"dim", 2},    {"italic", 3},        {"underline", 4},
                     {"inverse", 7}, {"hidden", 8}, {"strikethrough", 9}, {"overline", 53}};
    enum { TO_BACKGROUND = 10 };
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (is(name, length, modifiers[i].name))
            return modifiers[i].code;
    if (length > 2 && is(name, 2, "bg")) {
        int code = color_code(name + 2, length - 2);
        return code ? code + TO_BACKGROUND : 0;
    }
    return color_code(name, length);
}
