// The header of HAProxy's PROXY protocol, versions 1 and 2.
#pragma once

#include <stddef.h>

#include "common/address.h"

enum { PROXY_LONGEST = 4096 };

typedef struct {
    size_t missing;  // so many more bytes surely belong to it; 0 once it is whole
    bool has_client; // a health check has none
    bool encrypted;  // the client spoke TLS to the proxy
    Address client;
} ProxyHeader;

// Reads as much of a header as has come. False if these bytes cannot begin one.
bool proxy_read(const char *bytes, size_t length, ProxyHeader *header);
