#include "common/log.h"

#include <cJSON.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/unicode.h"

const char *const log_format_names[] = {"text", "json", NULL};

static LogFormat chosen;

void log_set_format(LogFormat format)
{
    chosen = format;
}

static void add(cJSON *object, const char *key, const char *text)
{
    if (!text || !*text)
        return;
    Buffer inert = {0};
    unicode_append_inert(&inert, text);
    cJSON_AddStringToObject(object, key, buffer_string(&inert));
    buffer_fini(&inert);
}

static char *as_text(const cJSON *object)
{
    Buffer line = {0};
    const cJSON *part;
    cJSON_ArrayForEach (part, object) {
        if (strcmp(part->string, "name") == 0 || strcmp(part->string, "address") == 0)
            buffer_printf(&line, " %s=%s", part->string, part->valuestring);
        else if (strcmp(part->string, "event") != 0)
            buffer_printf(&line, "%s%s", line.length ? " " : "", part->valuestring);
    }
    return buffer_string(&line);
}

void log_write(const LogEntry *entry, const char *format, ...)
{
    char message[1024], stamp[32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &(struct tm){0}));

    cJSON *object = cJSON_CreateObject();
    add(object, "time", stamp);
    add(object, "level", entry->level);
    add(object, "event", entry->event);
    add(object, "message", message);
    add(object, "name", entry->name);
    add(object, "address", entry->address);
    char *line = chosen == LOG_JSON ? cJSON_PrintUnformatted(object) : as_text(object);
    fprintf(stderr, "%s\n", line);
    free(line);
    cJSON_Delete(object);
}
