// Usage: company duels PORT SERVER_PID COUNT SECONDS
//        company spectators|bare PORT SERVER_PID COUNT SECONDS
//
// duels: each of COUNT moves once a second; times a move until the opponent's update.
// spectators: one duel before COUNT who read and one who never does; counts each delivery.
// bare: the same against peers/fanout.c, which only writes.
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/memory.h"
#include "tests/bench/measure.h"

typedef struct {
    int seats[2], moves;
    uint64_t moved_at;
    char code[5];
} Duel;

static Latencies latencies;
static char input[1 << 16];

// Reads until `mark` has come, with its line; returns what follows it.
static const char *await(int socket, const char *mark)
{
    for (size_t length = 0;;) {
        ssize_t got = read(socket, input + length, sizeof input - 1 - length);
        if (got <= 0)
            measure_fail(mark);
        input[length += (size_t)got] = '\0';
        if (input[length - 1] == '\n' && strstr(input, mark))
            return strstr(input, mark) + strlen(mark);
    }
}

static void say(int socket, const char *line)
{
    measure_send(socket, line, strlen(line));
}

static int enter(int port, const char *op, const Duel *duel)
{
    int socket = measure_connect(port);
    char *request = memory_format("{\"op\":\"%s\",\"room\":\"%s\"}\n", op, duel->code);
    say(socket, request);
    free(request);
    await(socket, "\"ok\":true");
    return socket;
}

static void open_duel(Duel *duel, int port)
{
    duel->seats[0] = measure_connect(port);
    say(duel->seats[0], "{\"op\":\"create\",\"game\":\"baseball\",\"mode\":\"duel\"}\n");
    memcpy(duel->code, await(duel->seats[0], "\"room\":\""), 4);
    duel->seats[1] = enter(port, "join", duel);
    say(duel->seats[0], "{\"op\":\"start\"}\n{\"op\":\"move\",\"move\":\"123\"}\n");
    await(duel->seats[1], "\"chose\"");
    say(duel->seats[1], "{\"op\":\"move\",\"move\":\"123\"}\n");
    await(duel->seats[1], "\"ok\":true");
    await(duel->seats[0], "\"chose\",\"seat\":1");
}

static void move(Duel *duel)
{
    duel->moved_at = measure_now();
    say(duel->seats[duel->moves++ % 2], "{\"op\":\"move\",\"move\":\"456\"}\n");
}

static void run_duels(int port, int server, int count, int seconds)
{
    static Duel duels[10000];
    int poller = epoll_create1(0);
    for (int i = 0; i < count; i++) {
        open_duel(&duels[i], port);
        for (int seat = 0; seat < 2; seat++)
            epoll_ctl(poller, EPOLL_CTL_ADD, duels[i].seats[seat],
                      &(struct epoll_event){EPOLLIN, {.u32 = (uint32_t)(i * 2 + seat)}});
    }
    uint64_t cpu = measure_cpu(server), start = measure_now(), total = (uint64_t)count * seconds;
    for (uint64_t sent = 0; latencies.total < total;) {
        if (measure_now() - start > (seconds + 10) * UINT64_C(1000000000))
            measure_fail("an update never came");
        if (sent < total && measure_now() >= start + sent * 1000000000 / count)
            move(&duels[sent++ % count]);
        struct epoll_event ready;
        if (epoll_wait(poller, &ready, 1, 0) != 1)
            continue;
        const Duel *duel = &duels[ready.data.u32 / 2];
        await(duel->seats[ready.data.u32 % 2], "\"judged\"");
        if (strstr(input, "\"update\""))
            latencies_add(&latencies, measure_now() - duel->moved_at);
    }
    latencies_print(&latencies, measure_now() - start, measure_cpu(server) - cpu, 0);
}

static void run_stands(bool bare, int port, int server, int count, int seconds)
{
    static int stands[10000];
    Duel duel = {0};
    if (bare)
        duel.seats[0] = duel.seats[1] = measure_connect(port);
    else
        open_duel(&duel, port);
    for (int i = 0; i < count; i++)
        stands[i] = bare ? measure_connect(port) : enter(port, "watch", &duel);
    if (bare)
        await(stands[count - 1], "ready");
    else
        enter(port, "watch", &duel); // and never reads
    uint64_t cpu = measure_cpu(server), start = measure_now();
    while (measure_now() - start < seconds * UINT64_C(1000000000) && duel.moves < 4000) {
        move(&duel);
        for (int i = 0; i < count; i++) {
            await(stands[i], "judged");
            latencies_add(&latencies, measure_now() - duel.moved_at);
        }
        for (int seat = 0; seat < 2; seat++)
            recv(duel.seats[seat], input, sizeof input, MSG_DONTWAIT);
    }
    latencies_print(&latencies, measure_now() - start, measure_cpu(server) - cpu, 0);
}

int main(int argc, char **argv)
{
    if (argc != 6)
        measure_fail("usage: company duels|spectators|bare PORT SERVER_PID COUNT SECONDS");
    int port = measure_number(argv[2], 65535), server = measure_number(argv[3], INT32_MAX);
    int count = measure_number(argv[4], 10000), seconds = measure_number(argv[5], 50);
    if (strcmp(argv[1], "duels") == 0)
        run_duels(port, server, count, seconds);
    else
        run_stands(strcmp(argv[1], "bare") == 0, port, server, count, seconds);
    return EXIT_SUCCESS;
}
