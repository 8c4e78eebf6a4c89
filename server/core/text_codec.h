// Text for people and scripts. text_codec.c writes it, and text_input.c reads it.
#pragma once

#include "server/core/session.h"

extern const Message text_banner, text_unsaved, text_prompt, text_suggestion, text_unknown_command;

void text_input_read(Session *session, const Frame *frame);
// A line that is no command, in the session's live match.
void text_input_move(Session *session, const char *line);
// Ends the prompt's line, if the cursor is still on it.
void text_leave_prompt(Session *session);
