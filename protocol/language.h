// One language: its rows, and a compiled template for every message. Read-only once compiled.
#pragma once

#include "protocol/template.h"

enum { LANGUAGE_SLOTS = 1024 };

typedef struct {
    char code[16];
    TextTable table;
    TemplateSet templates;
    struct {
        const Message *message;
        const Template *template;
    } slots[LANGUAGE_SLOTS];
} Language;

// Read `table` first. `messages` holds `const Message *`; `fallback` may be the language itself.
void language_compile(Language *language, const Language *fallback, Span messages, Report *report);
void language_fini(Language *language);
// `message` must be one of those compiled.
const Template *language_template(const Language *language, const Message *message);
