// TLS between buffers. tls_openssl.c has it, and tls_absent.c stands in for a build without it.
#pragma once

#include <stdbool.h>

#include "common/report.h"

typedef struct Certificate Certificate;
typedef struct Tls Tls; // one thread at a time

typedef enum { TLS_HANDSHAKING, TLS_OPEN, TLS_ENDED, TLS_FAILED } TlsState;

extern const bool tls_is_built;

// From PEM files. On NULL the report says why.
Certificate *tls_load(const char *chain, const char *key, Report *report);
// Connections that use it go on.
void tls_unload(Certificate *certificate);

// NULL if memory is short.
Tls *tls_create(Certificate *certificate);
void tls_destroy(Tls *tls);
// Takes all the bytes. What they say goes to `plain`, and what is to be sent back to `wire`.
TlsState tls_receive(Tls *tls, const char *bytes, size_t length, Buffer *plain, Buffer *wire);
bool tls_is_mid_record(const Tls *tls);
bool tls_send(Tls *tls, const char *bytes, size_t length, Buffer *wire);
void tls_finish(Tls *tls, Buffer *wire);
