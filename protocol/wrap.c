#include "protocol/wrap.h"

#include <stdlib.h>

#include "common/unicode.h"

enum { HANGING = 2 };

static void wrap_line(const char *line, size_t length, size_t width, Buffer *out)
{
    size_t indent = MIN(strspn(line, " "), HANGING) + HANGING, column = 0;
    for (size_t at = 0; at < length;) {
        size_t gap = strspn(line + at, " "), size = strcspn(line + at + gap, " \n");
        size_t word = unicode_width(line + at + gap, size);
        if (column > indent && word && column + gap + word >= width) {
            buffer_printf(out, "\n%*s", (int)indent, "");
            column = indent;
            at += gap;
            gap = 0;
        }
        buffer_append(out, line + at, gap + size);
        column += gap + word;
        at += gap + size;
    }
}

void wrap_lines(Buffer *text, size_t start, size_t width)
{
    char *whole = memory_string(buffer_string(text) + start);
    text->length = start;
    for (const char *line = whole; *line;) {
        size_t length = strcspn(line, "\n");
        if (*line == '{') // an export, which a break would spoil
            buffer_append(text, line, length);
        else
            wrap_line(line, length, width, text);
        line += length;
        if (*line)
            buffer_append_char(text, *line++);
    }
    free(whole);
}
