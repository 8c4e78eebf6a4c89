// Clocks, loopback sockets and latency figures for the load clients. Times are in nanoseconds.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { LATENCY_MOST_US = 200000 };

typedef struct {
    uint64_t total;
    uint32_t by_microsecond[LATENCY_MOST_US + 1];
} Latencies;

uint64_t measure_now(void);
// User and system time of all a process's threads.
uint64_t measure_cpu(int process);
int measure_connect(int port);
void measure_send(int socket, const char *bytes, size_t length);
int measure_number(const char *text, int most);
_Noreturn void measure_fail(const char *why);

void latencies_add(Latencies *latencies, uint64_t waited);
void latencies_clear(Latencies *latencies);
void latencies_print(const Latencies *latencies, uint64_t elapsed, uint64_t cpu, uint64_t matches);
