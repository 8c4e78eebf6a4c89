// Messages as text: UTF-8 with LF line ends. What a value holds is never markup or a control.
#pragma once

#include "protocol/language.h"

enum { SCREEN_USUAL_WIDTH = 80 };

// Whom the text is for.
typedef struct {
    const Language *language;
    Layout layout;
    bool color;
    uint8_t width;   // of a terminal that is narrower than usual, else 0
    uint8_t charset; // a Charset, which the codec applies to the text
} Screen;

static inline bool screen_equals(const Screen *a, const Screen *b)
{
    return a->language == b->language && a->layout == b->layout && a->color == b->color &&
           a->width == b->width && a->charset == b->charset;
}

// Appends the message's row as it is.
void render_text(Buffer *out, const Screen *screen, Value value);
// The same, within the screen's width, and ends the last line if there is one.
void render_lines(Buffer *out, const Screen *screen, Value value);
