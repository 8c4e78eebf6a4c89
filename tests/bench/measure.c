#include "tests/bench/measure.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static uint64_t read_clock(clockid_t clock)
{
    struct timespec time;
    if (clock_gettime(clock, &time) != 0)
        measure_fail("cannot read a clock");
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t measure_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t measure_cpu(int process)
{
    clockid_t clock;
    if (clock_getcpuclockid(process, &clock) != 0)
        measure_fail("no such server process");
    return read_clock(clock);
}

int measure_connect(int port)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    if (client < 0 || connect(client, (struct sockaddr *)&address, sizeof address) != 0)
        measure_fail("cannot connect");
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 30},
               sizeof(struct timeval));
    return client;
}

void measure_send(int socket, const char *bytes, size_t length)
{
    if (length && send(socket, bytes, length, MSG_NOSIGNAL) != (ssize_t)length)
        measure_fail("cannot send");
}

int measure_number(const char *text, int most)
{
    long number = strtol(text, NULL, 10);
    if (number < 1 || number > most)
        measure_fail("an argument is out of range");
    return (int)number;
}

void measure_fail(const char *why)
{
    fprintf(stderr, "load: %s\n", why);
    exit(EXIT_FAILURE);
}

void latencies_add(Latencies *latencies, uint64_t waited)
{
    latencies->total++;
    latencies->by_microsecond[waited / 1000 < LATENCY_MOST_US ? waited / 1000 : LATENCY_MOST_US]++;
}

void latencies_clear(Latencies *latencies)
{
    memset(latencies, 0, sizeof *latencies);
}

static int percentile(const Latencies *latencies, uint64_t percent)
{
    int microseconds = 0;
    for (uint64_t seen = 0;
         (seen += latencies->by_microsecond[microseconds]) * 100 < latencies->total * percent;)
        microseconds++;
    return microseconds;
}

void latencies_print(const Latencies *latencies, uint64_t elapsed, uint64_t cpu, uint64_t matches)
{
    double total = (double)latencies->total, seconds = (double)elapsed / 1e9;
    if (!latencies->total)
        measure_fail("nothing was measured");
    printf("{\"rate\":%.0f,\"cpu_us\":%.3f,\"p50_us\":%d,\"p99_us\":%d,\"matches\":%.0f}\n",
           total / seconds, (double)cpu / 1e3 / total, percentile(latencies, 50),
           percentile(latencies, 99), (double)matches / seconds);
}
