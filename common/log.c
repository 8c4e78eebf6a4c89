#include "common/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "common/unicode.h"

void log_line(const char *level, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &(struct tm){0}));

    Buffer line = {0};
    unicode_append_inert(&line, text);
    fprintf(stderr, "%s %s %s\n", stamp, level, buffer_string(&line));
    buffer_fini(&line);
}
