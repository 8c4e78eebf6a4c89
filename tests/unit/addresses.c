// Addresses, and the PROXY headers that carry them.
#include "protocol/proxy.h"
#include "tests/support/test.h"

#define BYTES(literal) literal, sizeof(literal) - 1
#define V2 "\r\n\r\n\0\r\nQUIT\n"
#define V4_ENDS "\xcb\x00\x71\x07\x7f\x00\x00\x01\x10\x00\x0f\xa0"

static const struct {
    const char *bytes;
    size_t length;
    const char *means;
} headers[] = {
    {BYTES("PROXY TCP4 203.0.113.7 10.0.0.1 4096 4000\r\n"), "203.0.113.7"},
    {BYTES("PROXY TCP6 2001:db8:1:2:3::4 ::1 4096 4000\r\n"), "2001:db8:1:2::/64"},
    {BYTES("PROXY TCP6 ::ffff:203.0.113.7 ::1 1 2\r\n"), "203.0.113.7"},
    {BYTES("PROXY UNKNOWN\r\n"), "nobody"},
    {BYTES(V2 "\x21\x11\x00\x0c" V4_ENDS), "203.0.113.7"},
    {BYTES(V2 "\x21\x11\x00\x18" V4_ENDS "\x04\x00\x01\x00\x20\x00\x05\x01\0\0\0\0"),
     "203.0.113.7 tls"},
    {BYTES(V2 "\x21\x11\x00\x14" V4_ENDS "\x20\x00\x05\x00\0\0\0\0"), "203.0.113.7"},
    {BYTES(V2 "\x20\x00\x00\x00"), "nobody"},
    {BYTES("PROXY TCP4 203.0.113.7 10.0.0.1 4096 4000\n"), "refused"},
    {BYTES("PROXY TCP4 203.0.113.0/24 10.0.0.1 1 2\r\n"), "refused"},
    {BYTES("PROXY TCP4 ::1 10.0.0.1 4096 4000\r\n"), "refused"},
    {BYTES("PROXY TCP4 203.0.113.7\r\n"), "refused"},
    {BYTES("{\"op\":\"ping\"}\n\n\n"), "refused"},
    {BYTES(V2 "\x21\x11\x00\x04\0\0\0\0"), "refused"},
    {BYTES(V2 "\x21\x11\xff\xff"), "refused"},
    {BYTES(V2 "\x31\x11\x00\x0c" V4_ENDS), "refused"},
    {BYTES(V2 "\x21\x11\x00\x10" V4_ENDS "\x20\x00\x09\x01"), "refused"},
};

TEST_EACH(a_header_is_read_without_a_byte_past_its_end, COUNT_OF(headers))
{
    ProxyHeader header;
    size_t taken = 0;
    bool sound;
    while ((sound = proxy_read(headers[round].bytes, taken, &header)) && header.missing)
        ck_assert_uint_le(taken += header.missing, headers[round].length);
    ck_assert_str_eq(!sound              ? "refused"
                     : header.has_client ? FORMAT("%s%s", address_source(&header.client).text,
                                                  header.encrypted ? " tls" : "")
                                         : "nobody",
                     headers[round].means);
    ck_assert(!sound || taken == headers[round].length);
}

static bool within(const char *address, const char *network)
{
    Address one, all;
    int bits;
    REQUIRE(address_parse(address, &one, &bits) && address_parse(network, &all, &bits));
    return address_within(&one, &all, bits);
}

TEST(networks_hold_what_their_prefix_says)
{
    ck_assert(within("10.200.0.1", "10.0.0.0/8") && !within("11.0.0.1", "10.0.0.0/8"));
    ck_assert(within("172.31.0.1", "172.16.0.0/12") && !within("172.32.0.1", "172.16.0.0/12"));
    ck_assert(within("10.0.0.1", "10.0.0.1") && !within("10.0.0.2", "10.0.0.1"));
    ck_assert(within("fd00::1", "fc00::/7") && !within("fd00::1", "0.0.0.0/0"));
    static const char *const wrong[] = {"", "10.0.0", "10.0.0.0/", "10.0.0.0/33", "::/-1", "::/1x"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        ck_assert_msg(!address_parse(wrong[i], &(Address){{0}}, &(int){0}), "%s", wrong[i]);
}
