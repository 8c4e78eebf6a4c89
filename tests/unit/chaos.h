// What the simulation of faults (chaos.c) has seen, for its checks (chaos_checks.c).
#pragma once

#include "tests/support/sim.h"

enum { NODES = 3, ACCOUNTS = 6 };

// The end of a match, as one player was told of it.
typedef struct {
    char match[MATCH_NAME_SIZE];
    char outcome[8];
} ShownResult;

typedef struct {
    char name[8], key[40];
    SimClient *client, *former; // the connection before it, which may still be open
    Sim *node;
    Buffer saved; // ShownResult, of those that were not marked as unsaved
} Actor;

typedef struct {
    long seed;
    Sim *nodes[NODES];
    Actor actors[ACCOUNTS];
} Chaos;

#define CHAOS_REQUIRE(chaos, condition, ...)                                                \
    ((condition)                                                                            \
         ? (void)0                                                                          \
         : test_fail(__FILE__, __LINE__, FORMAT("seed %ld: %s", (chaos)->seed, #condition), \
                     FORMAT(__VA_ARGS__)))

// For every line that the actor receives.
void chaos_check_line(const Chaos *chaos, Actor *actor, const char *line);
// Once all faults have healed and all matches have ended.
void chaos_check_end(const Chaos *chaos);
