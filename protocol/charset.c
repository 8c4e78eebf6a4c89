#include "protocol/charset.h"

#include <iconv.h>

#include "common/unicode.h"

const char *const charset_names[] = {"utf8", "cp949", "ascii", NULL};

static bool convert(bool to_cp949, const char *bytes, size_t length, Buffer *out)
{
    static _Thread_local iconv_t converters[2];
    iconv_t *converter = &converters[to_cp949];
    if (!*converter)
        *converter = to_cp949 ? iconv_open("CP949", "UTF-8") : iconv_open("UTF-8", "CP949");
    size_t room = length * 3;
    char *in = (char *)bytes, *at = buffer_reserve(out, room);
    bool sound = iconv(*converter, &in, &length, &at, &room) != (size_t)-1;
    out->length = (size_t)(at - out->data);
    return sound;
}

bool charset_decode(Charset charset, const char *bytes, size_t length, Buffer *out)
{
    if (charset == CHARSET_CP949)
        return convert(false, bytes, length, out);
    buffer_append(out, bytes, length);
    return unicode_valid_length(bytes, length) == length;
}

static char ascii_drawing(const char *character, size_t length)
{
    static const struct {
        const char *drawings;
        char ascii;
    } stand_ins[] = {{"─━", '-'},  {"│┃", '|'}, {"┌┐└┘├┤┬┴┼╭╮╰╯", '+'},
                     {"█▀▄", '#'}, {"░·", '.'}, {"●♥★", '*'},
                     {"○☆", 'o'},  {"▶→", '>'}};
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
        if (memmem(stand_ins[i].drawings, strlen(stand_ins[i].drawings), character, length))
            return stand_ins[i].ascii;
    return '\0';
}

static void encode_narrow(Charset charset, const char *text, size_t length, Buffer *out)
{
    for (size_t at = 0, size; at < length; at += size) {
        size = MIN(unicode_first_length(text + at), length - at);
        char ascii = (char)(size == 1 ? text[at] : ascii_drawing(text + at, size));
        if (ascii)
            buffer_append_char(out, ascii);
        else if (charset != CHARSET_CP949 || !convert(true, text + at, size, out))
            buffer_append_char(out, '?');
    }
}

void charset_encode(Charset charset, bool crlf, const char *text, size_t length, Buffer *out)
{
    while (length) {
        const char *line_end = crlf ? memchr(text, '\n', length) : NULL;
        size_t size = line_end ? (size_t)(line_end - text) : length;
        if (charset == CHARSET_UTF8)
            buffer_append(out, text, size);
        else
            encode_narrow(charset, text, size, out);
        if (line_end) {
            buffer_append_string(out, "\r\n");
            size++;
        }
        text += size;
        length -= size;
    }
}

size_t charset_last_character(Charset charset, const char *bytes, size_t length)
{
    size_t last = 0;
    if (charset == CHARSET_CP949) {
        // A trail byte may look like ASCII, so only a walk from the start can tell.
        for (size_t at = 0; at < length; at += bytes[at] & 0x80 ? 2 : 1)
            last = at;
        return last;
    }
    for (last = length ? length - 1 : 0; last > 0 && (bytes[last] & 0xc0) == 0x80;)
        last--;
    return last;
}
