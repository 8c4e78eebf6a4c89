#include "common/address.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALL_BITS = 128, IPV4_START = 12 };

static const Address ipv4_prefix = {{[10] = 0xff, 0xff}};

static bool is_ipv4(const Address *address)
{
    return address_within(address, &ipv4_prefix, IPV4_START * 8);
}

Address address_from_ipv4(const void *bytes)
{
    Address address = ipv4_prefix;
    memcpy(address.bytes + IPV4_START, bytes, sizeof(struct in_addr));
    return address;
}

bool address_is_loopback(const Address *address)
{
    return is_ipv4(address) ? address->bytes[IPV4_START] == IN_LOOPBACKNET
                            : memcmp(address, &in6addr_loopback, sizeof *address) == 0;
}

AddressName address_source(const Address *address)
{
    AddressName name;
    if (is_ipv4(address)) {
        inet_ntop(AF_INET, address->bytes + IPV4_START, name.text, sizeof name.text);
        return name;
    }
    Address network = {{0}};
    memcpy(&network, address, sizeof network / 2);
    inet_ntop(AF_INET6, &network, name.text, sizeof name.text);
    memcpy(name.text + strlen(name.text), "/64", sizeof "/64");
    return name;
}

bool address_parse(const char *text, Address *address, int *bits)
{
    char host[INET6_ADDRSTRLEN], *end = NULL;
    size_t length = strcspn(text, "/");
    if (length >= sizeof host)
        return false;
    snprintf(host, sizeof host, "%.*s", (int)length, text);
    *address = ipv4_prefix;
    int skipped = strchr(host, ':') ? 0 : IPV4_START;
    if (inet_pton(skipped ? AF_INET : AF_INET6, host, address->bytes + skipped) != 1)
        return false;
    long given = text[length] ? strtol(text + length + 1, &end, 10) : ALL_BITS - skipped * 8;
    if (given < 0 || given > ALL_BITS - skipped * 8 || (end && (*end || !text[length + 1])))
        return false;
    *bits = (int)given + skipped * 8;
    return true;
}

bool address_within(const Address *address, const Address *network, int bits)
{
    size_t whole = (size_t)bits / 8;
    return memcmp(address, network, whole) == 0 &&
           (bits % 8 == 0 || !((address->bytes[whole] ^ network->bytes[whole]) >> (8 - bits % 8)));
}
