// The load client. load.c drives the sockets, and each workload makes requests and checks replies.
#pragma once

#include <stdbool.h>

#include "common/buffer.h"
#include "tests/bench/link.h"

enum { MOST_DEPTH = 64, SECRETS = 504 };

// What one request in flight remembers for its reply.
typedef struct {
    int id;
    int step; // of the match: 0 starts it
    int guess;
    char match[24];
    char move[12];
} Slot;

typedef struct {
    Wire link;
    int number;
    Buffer in, out;
    int depth, answered;
    uint64_t sent_at;
    int next_id, next_step;
    bool over;
    uint64_t candidates[(SECRETS + 63) / 64];
    Slot slots[MOST_DEPTH];
} Client;

typedef struct {
    const char *name;
    const char *opening;    // sent at once
    const char *terminator; // of a reply
    int greetings;          // replies that come before the first request
    void (*ask)(Client *client, Slot *slot);
    bool (*check)(Client *client, Slot *slot, const char *reply);
} Workload;

extern const Workload workloads[]; // ends with one that has no name
extern const char *workload_argument;
extern uint64_t matches_finished;

void workloads_init(void);
