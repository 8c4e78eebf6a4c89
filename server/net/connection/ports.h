// Where the server listens.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/address.h"

// In the order of the ready line.
typedef enum { PORT_TEXT, PORT_JSON, PORT_TLS, PORT_WEB, PORT_METRICS, PORTS } Port;

enum { PORT_OFF = -2, MOST_PROXIES = 16 };

extern const char *const port_names[];

typedef struct {
    const char *listen, *admin_socket, *tls_cert, *tls_key, *web_origins;
    int32_t numbers[PORTS];
    bool behind_proxy[PORTS];
    struct {
        Address network;
        int bits;
    } proxies[MOST_PROXIES]; // who may send a PROXY header, besides this machine
    int proxy_count;
} Ports;
