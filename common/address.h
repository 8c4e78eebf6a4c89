// A client's IP address.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// IPv4 is held in its IPv6 form, ::ffff:a.b.c.d.
typedef struct {
    uint8_t bytes[16];
} Address;

typedef struct {
    char text[48];
} AddressName;

Address address_from_ipv4(const void *bytes);
bool address_is_loopback(const Address *address);
// What limits and bans count as one client: `203.0.113.7`, or `2001:db8::/64`.
AddressName address_source(const Address *address);
// Reads `ADDRESS` or `ADDRESS/BITS`. The bits are counted in the IPv6 form.
bool address_parse(const char *text, Address *address, int *bits);
bool address_within(const Address *address, const Address *network, int bits);
