// The little of WebSocket that a test's client needs.
#pragma once

#include "common/buffer.h"

// More headers may follow, and then an empty line.
#define FRAMES_UPGRADE                                                                     \
    "GET / HTTP/1.1\r\nHost: arcade.test\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" \
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: b3Jha3NpbCB0ZXN0IGtleQ==\r\n"

enum { FRAMES_TEXT_START = 0x01, FRAMES_END = 0x80, FRAMES_WHOLE_TEXT = 0x81 };
enum { FRAMES_CLOSE = 0x88, FRAMES_PING = 0x89, FRAMES_PONG = 0x8a };

// Of up to 65,535 bytes, under a mask that is not zero, so that a server must undo it.
static inline void frames_add(Buffer *out, uint8_t kind, const char *bytes, size_t size)
{
    enum { MASKED = 0x80, LONG = 126, MASK = 0x5a };
    buffer_append(out, (uint8_t[]){kind, MASKED | (uint8_t)MIN(size, LONG)}, 2);
    if (size >= LONG)
        buffer_append(out, (uint8_t[]){(uint8_t)(size >> 8), (uint8_t)size}, 2);
    memset(buffer_push(out, 4), MASK, 4);
    for (size_t i = 0; i < size; i++)
        buffer_append_char(out, (char)(bytes[i] ^ MASK));
}

// Moves each whole frame from `in` to `lines`. A message becomes a line, and so do `close 1000` and
// `pong TEXT`.
static inline void frames_take(Buffer *in, Buffer *lines)
{
    size_t at = 0;
    for (const uint8_t *bytes = (const uint8_t *)in->data; in->length - at >= 2;) {
        size_t size = bytes[at + 1], head = size == 127 ? 10 : size == 126 ? 4 : 2;
        if (in->length - at < head)
            break;
        for (size_t i = 2; i < head; i++)
            size = (i == 2 ? 0 : size << 8) | bytes[at + i];
        if (in->length - at < head + size)
            break;
        const uint8_t *payload = bytes + at + head;
        if (bytes[at] == FRAMES_CLOSE)
            buffer_printf(lines, "close %d", size < 2 ? 0 : payload[0] << 8 | payload[1]);
        else if (bytes[at] == FRAMES_PONG)
            buffer_printf(lines, "pong %.*s", (int)size, (const char *)payload);
        else
            buffer_append(lines, payload, size);
        if (bytes[at] & FRAMES_END)
            buffer_append_char(lines, '\n');
        at += head + size;
    }
    buffer_splice(in, 0, at, NULL, 0);
}
