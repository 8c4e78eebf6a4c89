#include "protocol/framer.h"

enum { CTRL_C = 3, CTRL_D = 4, BACKSPACE = 8, CTRL_U = 0x15, ESCAPE = 0x1b, DELETE = 0x7f };
enum { ESCAPE_NONE, ESCAPE_BEGUN, ESCAPE_SEQUENCE };

static void drop_line(Framer *framer)
{
    if (framer->line.data)
        explicit_bzero(framer->line.data, framer->line.length); // it may be a password
    buffer_fini(&framer->line);
    framer->edited = framer->delivered = false;
}

void framer_rest(Framer *framer)
{
    if (framer->delivered)
        drop_line(framer);
}

void framer_fini(Framer *framer)
{
    drop_line(framer);
}

static Frame end_line(Framer *framer)
{
    framer->escape = ESCAPE_NONE;
    if (framer->overlong) {
        framer->overlong = false;
        drop_line(framer);
        return (Frame){0};
    }
    framer->delivered = true;
    return (Frame){FRAME_LINE, framer->line.data ? framer->line.data : "", framer->line.length,
                   framer->edited};
}

static Frame keep(Framer *framer, const char *bytes, size_t length)
{
    if (framer->overlong || length == 0)
        return (Frame){0};
    // The CR of a CRLF does not count.
    if (framer->line.length + length - (bytes[length - 1] == '\r') <= FRAMER_LONGEST_LINE) {
        buffer_append(&framer->line, bytes, length);
        return (Frame){0};
    }
    drop_line(framer);
    framer->overlong = true;
    return (Frame){.type = FRAME_TOO_LONG};
}

static Frame take_raw(Framer *framer, const char **input, const char *end)
{
    const char *start = *input, *line_end = memchr(start, '\n', (size_t)(end - start));
    size_t length = (size_t)((line_end ? line_end : end) - start);
    if (line_end && !framer->line.length && !framer->overlong && length <= FRAMER_LONGEST_LINE) {
        *input = line_end + 1;
        return (Frame){.type = FRAME_LINE, .bytes = start, .length = length};
    }
    Frame frame = keep(framer, start, length);
    *input += length;
    if (frame.type || !line_end)
        return frame;
    (*input)++;
    return end_line(framer);
}

static Frame signal_of(Framer *framer, TelnetSignal signal)
{
    Buffer *line = &framer->line;
    switch (signal) {
    case TELNET_ERASE_CHARACTER:
        line->length = charset_last_character(framer->charset, line->data, line->length);
        return (Frame){0};
    case TELNET_ERASE_LINE:
        line->length = 0;
        return (Frame){0};
    case TELNET_INTERRUPT:
        drop_line(framer);
        return (Frame){.type = FRAME_INTERRUPT};
    case TELNET_PROMPT:
        return (Frame){.type = FRAME_PROMPT};
    case TELNET_RESIZED:
        return (Frame){.type = FRAME_RESIZED};
    case TELNET_END:
        return (Frame){.type = FRAME_END};
    default:
        return (Frame){0};
    }
}

// Returns whether the byte belonged to an escape sequence, such as an arrow key's.
static bool skip_escape(Framer *framer, uint8_t byte)
{
    uint8_t state = framer->escape;
    framer->escape = ESCAPE_NONE;
    if (state == ESCAPE_NONE || byte < ' ' || byte >= DELETE)
        return false;
    if (state == ESCAPE_BEGUN ? byte == '[' || byte == 'O' : byte < '@')
        framer->escape = ESCAPE_SEQUENCE;
    return true;
}

static Frame take_key(Framer *framer, uint8_t byte)
{
    if (skip_escape(framer, byte))
        return (Frame){0};
    if (byte == '\r' || byte == '\n') {
        framer->after_cr = byte == '\r';
        return end_line(framer);
    }
    if ((byte >= ' ' && byte != DELETE) || byte == '\t')
        return keep(framer, (const char *)&byte, 1);
    framer->edited = true;
    if (byte == ESCAPE)
        framer->escape = ESCAPE_BEGUN;
    return signal_of(framer, byte == BACKSPACE || byte == DELETE ? TELNET_ERASE_CHARACTER
                             : byte == CTRL_U                    ? TELNET_ERASE_LINE
                             : byte == CTRL_C                    ? TELNET_INTERRUPT
                             : byte == CTRL_D                    ? TELNET_END
                                                                 : TELNET_NOTHING);
}

// Swallows the LF or NUL that follows a CR.
static bool completes_cr(Framer *framer, char byte)
{
    bool after_cr = framer->after_cr;
    framer->after_cr = false;
    return after_cr && (byte == '\n' || byte == '\0');
}

static Frame take_typed(Framer *framer, const char **input, Buffer *out)
{
    char byte = **input;
    TelnetSignal signal = telnet_receive(&framer->telnet, (uint8_t)byte, out);
    if (signal == TELNET_STRAY) // the byte after it is read again
        return keep(framer, "\xff", 1);
    (*input)++;
    if (signal != TELNET_DATA)
        return signal_of(framer, signal);
    return completes_cr(framer, byte) ? (Frame){0} : take_key(framer, (uint8_t)byte);
}

Frame framer_next(Framer *framer, const char **input, const char *end, Buffer *out)
{
    framer_rest(framer);
    if (framer->raw && *input < end && completes_cr(framer, **input))
        (*input)++;
    Frame frame = {0};
    while (*input < end && !frame.type)
        frame = framer->raw ? take_raw(framer, input, end) : take_typed(framer, input, out);
    return frame;
}

Frame framer_finish(Framer *framer)
{
    framer_rest(framer);
    return framer->line.length ? end_line(framer) : (Frame){0};
}
