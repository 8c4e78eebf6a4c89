// What an operator can set about how much a client may do. server/OPERATING.md explains each.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int32_t connections, address_connections;
    int32_t handshake_seconds, line_seconds, idle_seconds, stall_seconds, turn_seconds,
        bank_seconds;
    int32_t address_failures, account_failures; // of logins, in ten minutes
    int32_t signups;                            // from one address, in an hour
    int32_t chat_burst;
    int32_t rooms, matches, all_matches, hashes, output_kb, memory_mb;
    bool allow_cleartext_login;
} Limits;

#define LIMITS_USUAL                      \
    ((Limits){.connections = 50000,       \
              .address_connections = 200, \
              .handshake_seconds = 10,    \
              .line_seconds = 300,        \
              .idle_seconds = 7200,       \
              .stall_seconds = 10,        \
              .turn_seconds = 60,         \
              .address_failures = 50,     \
              .account_failures = 10,     \
              .signups = 60,              \
              .chat_burst = 5,            \
              .bank_seconds = 900,        \
              .rooms = 20000,             \
              .matches = 256,             \
              .all_matches = 1000000,     \
              .hashes = 128,              \
              .output_kb = 8192,          \
              .memory_mb = 192})

static inline uint64_t limits_ms(int32_t seconds)
{
    return (uint64_t)seconds * 1000;
}
