// Preloaded, it reports the descriptor limit of a container, which few machines let a test set.
#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

enum { VAST = 1 << 30 };

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
long sysconf(int name)
{
    long (*real)(int);
    *(void **)&real = dlsym(RTLD_NEXT, "sysconf");
    return name == _SC_OPEN_MAX ? VAST : real(name);
}

int getrlimit(__rlimit_resource_t resource, struct rlimit *limit)
{
    if (resource != RLIMIT_NOFILE)
        return prlimit(0, resource, NULL, limit);
    *limit = (struct rlimit){VAST, VAST};
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
