// Between our UTF-8 and a terminal's encoding. Any thread may call.
#pragma once

#include <stdbool.h>

#include "common/buffer.h"

typedef enum { CHARSET_UTF8, CHARSET_CP949, CHARSET_ASCII } Charset;

extern const char *const charset_names[];

// Appends the input as UTF-8; false if it is not valid in `charset`.
bool charset_decode(Charset charset, const char *bytes, size_t length, Buffer *out);
// Appends UTF-8 text in `charset`, with CRLF for LF if `crlf`. Outside UTF-8, drawing characters
// become ASCII, since Korean consoles show them twice as wide; what has no code becomes `?`.
void charset_encode(Charset charset, bool crlf, const char *text, size_t length, Buffer *out);
// Where the last character of `bytes` starts.
size_t charset_last_character(Charset charset, const char *bytes, size_t length);
