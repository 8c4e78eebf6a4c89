#include "common/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

bool file_read(const char *path, size_t limit, Buffer *contents)
{
    enum { CHUNK = 64 * 1024 };
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t end = contents->length + limit;
    while (contents->length <= end && !feof(file) && !ferror(file))
        contents->length += fread(buffer_reserve(contents, CHUNK), 1, CHUNK, file);
    int error = ferror(file) ? errno : contents->length > end ? EFBIG : 0;
    fclose(file);
    errno = error;
    return !error;
}

bool file_make_parents(const char *path)
{
    char *folder = memory_string(path);
    bool made = true;
    for (char *slash = folder; made && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        made = mkdir(folder, S_IRWXU) == 0 || errno == EEXIST;
        *slash = '/';
    }
    free(folder);
    return made;
}
