// Lines and telnet: the frames and the answers are the same however the bytes are split.
#include "protocol/framer.h"

#include "protocol/audience.h"
#include "tests/fuzz/harness.h"

static Buffer frame_all(uint8_t manner, const char *input, size_t length, size_t piece)
{
    Framer framer = {.raw = manner & 1, .charset = manner >> 1 & 1 ? CHARSET_CP949 : CHARSET_UTF8};
    Buffer seen = {0}, decoded = {0};
    if (manner >> 2 & 1)
        telnet_probe(&framer.telnet, &seen);
    for (const char *at = input, *end = input + length;;) {
        bool ended = at == end;
        Frame frame = ended ? framer_finish(&framer)
                            : framer_next(&framer, &at, at + MIN(piece, (size_t)(end - at)), &seen);
        REQUIRE(frame.length <= FRAMER_LONGEST_LINE + 1);
        if (frame.type)
            buffer_printf(&seen, "<%d %d>", frame.type,
                          frame.type == FRAME_RESIZED ? framer.telnet.width : 0);
        buffer_append(&seen, frame.bytes, frame.length);
        if (frame.length)
            charset_decode(framer.charset, frame.bytes, frame.length, &decoded);
        if (ended)
            break;
    }
    buffer_fini(&decoded);
    framer_fini(&framer);
    test_keep(buffer_string(&seen));
    return seen;
}

void fuzz(char *input, size_t length)
{
    if (length < 2)
        return;
    uint8_t manner = (uint8_t)input[0];
    Buffer bytes = {0};
    if (manner >> 3 & 1) // which brings the longest line within reach
        buffer_printf(&bytes, "%*s", FRAMER_LONGEST_LINE - 8, "");
    buffer_append(&bytes, input + 2, length - 2);
    test_keep(buffer_string(&bytes));
    audience_detect(bytes.data, bytes.length);
    Buffer whole = frame_all(manner, bytes.data, bytes.length, SIZE_MAX);
    Buffer split = frame_all(manner, bytes.data, bytes.length, 1 + (uint8_t)input[1]);
    REQUIRE(whole.length == split.length && memcmp(whole.data, split.data, whole.length) == 0);
}
