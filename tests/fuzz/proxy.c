// PROXY headers: reading ends within the limit, and gives an address that reads back.
#include "protocol/proxy.h"

#include "tests/fuzz/harness.h"

void fuzz(char *input, size_t length)
{
    ProxyHeader header;
    for (size_t taken = 0; taken <= length; taken += header.missing) {
        if (!proxy_read(test_keep(memory_copy(input, taken + !taken)), taken, &header))
            break;
        REQUIRE(taken + header.missing <= PROXY_LONGEST);
        if (header.missing)
            continue;
        Address source;
        int bits;
        REQUIRE(address_parse(address_source(&header.client).text, &source, &bits) &&
                address_within(&header.client, &source, bits));
        break;
    }
    address_parse(input, &header.client, &(int){0});
}
