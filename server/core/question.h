// Runs a typed command, first asking for each password that its line left out.
#pragma once

#include "server/core/command.h"

typedef struct Question Question;

extern const Message question_prompt, question_mismatch, question_cancelled;

// `first` is one more word ahead of `words`, or NULL.
void question_run(Session *session, const Command *command, const char *first, const char *words);
// An empty line cancels.
void question_answer(Session *session, const char *line);
void question_drop(Session *session);
// What to prompt with.
Value question_value(const Question *question);
