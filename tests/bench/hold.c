// Preloaded into the server, it finds the longest CPU time between two of the loop's waits. It
// keeps that in the first eight bytes of the file $HOLD_FILE, in nanoseconds; the reader may zero
// them.
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <time.h>

static volatile uint64_t *longest;
static int (*real_wait)(int, struct epoll_event *, int, int, const sigset_t *);

__attribute__((constructor)) static void open_file(void)
{
    const char *path = getenv("HOLD_FILE");
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    longest = mmap(NULL, sizeof *longest, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    *(void **)&real_wait = dlsym(RTLD_NEXT, "epoll_pwait");
    if (longest == MAP_FAILED || !real_wait)
        abort();
}

static uint64_t thread_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
int epoll_pwait(int poll, struct epoll_event *events, int room, int timeout, const sigset_t *mask)
{
    static uint64_t woke;
    uint64_t held = woke ? thread_nanoseconds() - woke : 0;
    if (held > *longest)
        *longest = held;
    int count = real_wait(poll, events, room, timeout, mask);
    woke = thread_nanoseconds();
    return count;
}

int epoll_wait(int poll, struct epoll_event *events, int room, int timeout)
{
    return epoll_pwait(poll, events, room, timeout, NULL);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
