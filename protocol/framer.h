// Cuts a byte stream into lines, with the same result however it was split. Zeroed is ready.
#pragma once

#include "protocol/charset.h"
#include "protocol/telnet.h"

enum { FRAMER_LONGEST_LINE = 8192 };

typedef struct {
    Buffer line; // the unfinished one
    Telnet telnet;
    Charset charset;
    uint8_t escape;
    bool raw; // for programs: lines end at LF, and no byte is special
    bool after_cr, overlong, edited, delivered;
} Framer;

typedef enum {
    FRAME_NONE, // the input is used up
    FRAME_LINE,
    FRAME_TOO_LONG, // once for a line, as soon as it is; the rest of it is skipped
    FRAME_INTERRUPT,
    FRAME_PROMPT,
    FRAME_RESIZED,
    FRAME_END,
} FrameType;

typedef struct {
    FrameType type;
    const char *bytes; // a line without its end, valid until the next call
    size_t length;
    bool edited; // control bytes were taken out of it
} Frame;

// Reads from `*input` up to the next frame, and moves it on. Telnet's answers go to `out`.
Frame framer_next(Framer *framer, const char **input, const char *end, Buffer *out);
// At the end of the stream: a last line that had no line end, or FRAME_NONE.
Frame framer_finish(Framer *framer);
// After framer_rest(): whether a line has begun, and not ended.
static inline bool framer_is_mid_line(const Framer *framer)
{
    return framer->line.length || framer->overlong;
}

// Frees the line last returned.
void framer_rest(Framer *framer);
void framer_fini(Framer *framer);
