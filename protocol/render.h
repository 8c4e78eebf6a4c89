// Messages as text: UTF-8 with LF line ends. What a value holds is never markup or a control.
#pragma once

#include "protocol/language.h"

// Appends the message's row as it is.
void render_text(Buffer *out, const Language *language, bool color, Value value);
// The same, and ends the last line if there is one.
void render_lines(Buffer *out, const Language *language, bool color, Value value);
