#include "protocol/proxy.h"

#include <stdio.h>

#include "common/buffer.h"

#define TEXT_SIGNATURE "PROXY "
#define BINARY_SIGNATURE "\r\n\r\n\0\r\nQUIT\n"

enum { TEXT_SHORTEST = sizeof "PROXY UNKNOWN\r\n" - 1, TEXT_LONGEST = 107, BINARY_HEAD = 16 };
enum { COMMAND_LOCAL = 0x20, COMMAND_PROXY = 0x21, OVER_TCP4 = 0x11, OVER_TCP6 = 0x21 };
enum { TCP4_SIZE = 12, TCP6_SIZE = 36, TLV_HEAD = 3, TLV_SSL = 0x20, CLIENT_USED_SSL = 1 };

static bool may_start_with(const char *bytes, size_t length, const char *signature, size_t size)
{
    return !length || memcmp(bytes, signature, MIN(length, size)) == 0;
}

static bool read_text(const char *bytes, size_t length, ProxyHeader *header)
{
    if (length < TEXT_SHORTEST || bytes[length - 1] != '\n') {
        header->missing = length < TEXT_SHORTEST ? TEXT_SHORTEST - length : 1;
        return length < TEXT_LONGEST;
    }
    char line[TEXT_LONGEST + 1], family[8], client[TEXT_LONGEST + 1], rest[2];
    snprintf(line, sizeof line, "%.*s", (int)length, bytes);
    if (strlen(line) != length || line[length - 2] != '\r')
        return false;
    if (strncmp(line, "PROXY UNKNOWN", strlen("PROXY UNKNOWN")) == 0)
        return true;
    header->has_client = true;
    return sscanf(line, "PROXY %7s %107s %*s %*[0-9] %*[0-9]%1[\r]", family, client, rest) == 3 &&
           strcmp(family, strchr(client, ':') ? "TCP6" : "TCP4") == 0 && !strchr(client, '/') &&
           address_parse(client, &header->client, &(int){0});
}

static size_t read_size(const uint8_t *at)
{
    return (size_t)at[0] << 8 | at[1];
}

static bool read_extensions(const uint8_t *at, size_t left, ProxyHeader *header)
{
    while (left >= TLV_HEAD && left >= TLV_HEAD + read_size(at + 1)) {
        size_t size = TLV_HEAD + read_size(at + 1);
        header->encrypted |= *at == TLV_SSL && size > TLV_HEAD && at[TLV_HEAD] & CLIENT_USED_SSL;
        at += size;
        left -= size;
    }
    return left == 0;
}

static bool read_binary(const uint8_t *bytes, size_t length, ProxyHeader *header)
{
    size_t whole = BINARY_HEAD + (length < BINARY_HEAD ? 0 : read_size(bytes + BINARY_HEAD - 2));
    header->missing = whole - MIN(length, whole);
    if (header->missing)
        return whole <= PROXY_LONGEST;
    uint8_t command = bytes[12], family = bytes[13];
    if (command != COMMAND_PROXY || (family != OVER_TCP4 && family != OVER_TCP6))
        return command == COMMAND_LOCAL || command == COMMAND_PROXY;
    size_t start = BINARY_HEAD + (family == OVER_TCP4 ? TCP4_SIZE : TCP6_SIZE);
    if (whole < start)
        return false;
    header->has_client = true;
    if (family == OVER_TCP4)
        header->client = address_from_ipv4(bytes + BINARY_HEAD);
    else
        memcpy(&header->client, bytes + BINARY_HEAD, sizeof header->client);
    return read_extensions(bytes + start, whole - start, header);
}

bool proxy_read(const char *bytes, size_t length, ProxyHeader *header)
{
    *header = (ProxyHeader){0};
    if (may_start_with(bytes, length, TEXT_SIGNATURE, sizeof TEXT_SIGNATURE - 1))
        return read_text(bytes, length, header);
    return may_start_with(bytes, length, BINARY_SIGNATURE, sizeof BINARY_SIGNATURE - 1) &&
           read_binary((const uint8_t *)bytes, length, header);
}
