#include "common/report.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/unicode.h"

// Past this, a wrong file is only counted: searching the entries would take quadratic time.
enum { MOST_BYTES = 64 * 1024 };

__attribute__((format(printf, 4, 0))) static bool add(Buffer *entries, const char *path, int line,
                                                      const char *format, va_list arguments)
{
    if (entries->length > MOST_BYTES)
        return true;
    char cause[512];
    vsnprintf(cause, sizeof cause, format, arguments);
    Buffer entry = {0};
    unicode_append_inert(&entry, path);
    if (line)
        buffer_printf(&entry, ":%d", line);
    buffer_append_string(&entry, ": ");
    unicode_append_inert(&entry, cause);
    buffer_append_char(&entry, '\n');
    bool is_new = !strstr(buffer_string(entries), buffer_string(&entry));
    if (is_new)
        buffer_append(entries, entry.data, entry.length);
    buffer_fini(&entry);
    return is_new;
}

void report_fault(Report *report, const char *path, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = report->faults.length;
    report->fault_count += add(&report->faults, path, line, format, arguments);
    report->faults_listed += report->faults.length > length;
    va_end(arguments);
}

void report_note(Report *report, const char *path, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(&report->notes, path, line, format, arguments);
    va_end(arguments);
}

void report_fini(Report *report)
{
    buffer_fini(&report->faults);
    buffer_fini(&report->notes);
}
