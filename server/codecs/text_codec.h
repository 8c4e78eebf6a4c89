// Text for people and scripts. text_codec.c writes it, and text_input.c reads it.
#pragma once

#include "server/codecs/line_codec.h"

typedef struct {
    char text[32];
} FirstWord;

typedef struct {
    LineCodec lines;
    struct PasswordPrompt *password_prompt;
    FirstWord move; // being answered, which may be a mistyped command
    bool has_spoken;
    bool prompted; // the cursor is on the prompt's line
} TextCodec;

static inline TextCodec *text_codec_of(const Session *session)
{
    return (TextCodec *)session->codec;
}

extern const Message text_unknown_command;

void text_input_read(Session *session, const Frame *frame);
// The typed command or game that `word` is most likely a slip for, or NULL.
const char *text_input_suggest(const Session *session, const char *word);
// Ends the prompt's line, if the cursor is still on it.
void text_leave_prompt(Session *session);
