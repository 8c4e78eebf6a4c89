// The web port, from a PROXY header to a session. The first byte says how the input is cut, and
// when the client reads. All that comes back must be HTTP responses, and then messages of JSON.
#include <stdlib.h>

#include "protocol/json_read.h"
#include "tests/fuzz/harness.h"
#include "tests/support/frames.h"
#include "tests/support/wire.h"

static void check_messages(Buffer *frames)
{
    Buffer lines = {0};
    frames_take(frames, &lines);
    REQUIRE(!frames->length);
    // A pong's payload is the client's own, and may hold anything.
    char *line = buffer_string(&lines);
    for (size_t length; *line && !strstr(line, "pong "); line += length + 1) {
        length = strcspn(line, "\n");
        REQUIRE(strncmp(line, "close ", 6) == 0 ? !line[length + 1] : !!json_read(line, length));
    }
    buffer_fini(&lines);
}

static void check_output(Buffer *output)
{
    while (output->length) {
        const char *head = buffer_string(output), *end = strstr(head, "\r\n\r\n");
        REQUIRE(end && strncmp(head, "HTTP/1.1 ", 9) == 0);
        size_t size = (size_t)(end + 4 - head);
        if (strncmp(head + 9, "101", 3) == 0) {
            buffer_splice(output, 0, size, NULL, 0);
            check_messages(output);
            return;
        }
        if (end[4] && strncmp(end + 4, "HTTP/1.1 ", 9) != 0) // or else it answers a HEAD
            size += strtoul(strstr(head, "content-length: ") + 16, NULL, 10);
        REQUIRE(size <= output->length);
        buffer_splice(output, 0, size, NULL, 0);
    }
}

void fuzz(char *input, size_t length)
{
    Wires *wires = wires_create(sim_create());
    size_t piece = *input & 15 ? 1U << (*input & 15) >> 1 : length;
    wires->ports.behind_proxy[PORT_WEB] = length > 2 && memcmp(input + 1, "PR", 2) == 0;
    Wire *wire = wire_open(wires, *input & 0x80 ? PORT_METRICS : PORT_WEB, "127.0.0.1");
    wire->deaf = *input & 0x10;
    for (size_t at = 1; at < length; at += piece) {
        wire_send(wire, input + at, MIN(piece, length - at));
        wires_pass(wires);
    }
    wire->ended = true;
    wires_settle(wires);
    wire_listen(wire);
    for (int seconds = 0; seconds < 30 && !wire->closed; seconds++) {
        sim_pass(wires->sim, 1000);
        wires_settle(wires);
    }
    REQUIRE(wire->closed);
    check_output(&wire->received);
}
