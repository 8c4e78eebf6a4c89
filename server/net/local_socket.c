#include "server/net/local_socket.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/file.h"

// A socket's address holds only 107 bytes, so a longer path goes through its folder's descriptor.
static int open_at(const char *path, bool binding)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const int room = sizeof address.sun_path;
    int folder = -1, descriptor = -1, length = snprintf(address.sun_path, room, "%s", path);
    if (length >= room && strchr(path, '/')) {
        char *copy = memory_string(path);
        folder = open(dirname(copy), O_PATH | O_DIRECTORY | O_CLOEXEC);
        free(copy);
        length = snprintf(address.sun_path, room, "/proc/self/fd/%d%s", folder, strrchr(path, '/'));
    }
    int error = ENAMETOOLONG;
    if (length < room) {
        descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        const struct sockaddr *at = (const struct sockaddr *)&address;
        int failed = binding ? bind(descriptor, at, sizeof address)
                             : connect(descriptor, at, sizeof address);
        error = failed ? errno : 0;
    }
    if (folder >= 0)
        close(folder);
    if (error && descriptor >= 0)
        close(descriptor);
    errno = error;
    return error ? -1 : descriptor;
}

int local_socket_connect(const char *path)
{
    return open_at(path, false);
}

int local_socket_bind(const char *path)
{
    struct stat found;
    int living = local_socket_connect(path);
    if (living >= 0)
        close(living);
    else if (errno == ECONNREFUSED && lstat(path, &found) == 0 && S_ISSOCK(found.st_mode))
        unlink(path);
    if (!file_make_parents(path))
        return -1;
    mode_t former = umask(S_IXUSR | S_IRWXG | S_IRWXO);
    int descriptor = open_at(path, true);
    umask(former);
    return descriptor;
}
