// Runs a typed command, first asking for each password that its line left out.
#pragma once

#include "server/session/command.h"

typedef struct PasswordPrompt PasswordPrompt;

extern const Message password_prompt_message, password_prompt_mismatch, password_prompt_cancelled;

// `first` is one more word ahead of `words`, or NULL.
void password_prompt_run(Session *session, const Command *command, const char *first,
                         const char *words);
// An empty line cancels.
void password_prompt_answer(Session *session, const char *line);
void password_prompt_drop(Session *session);
// What to prompt with.
Value password_prompt_value(const PasswordPrompt *prompt);
