// One language: its rows, and a compiled template for every message in every layout. Read-only once
// compiled.
#pragma once

#include "protocol/template.h"

enum { LANGUAGE_SLOTS = 1024 };

// Each but the first prefers the rows whose ids start with its prefix, such as `plain.`.
typedef enum { LAYOUT_USUAL, LAYOUT_NARROW, LAYOUT_PLAIN, LAYOUT_PAGE, LAYOUTS } Layout;

typedef struct {
    char code[16];
    Catalog table;
    TemplateSet templates[LAYOUTS];
    struct {
        const Message *message;
        const Template *templates[LAYOUTS];
    } slots[LANGUAGE_SLOTS];
} Language;

// Read `table` first. `messages` holds `const Message *`; `fallback` may be the language itself.
void language_compile(Language *language, const Language *fallback, Span messages, Report *report);
void language_fini(Language *language);
// `message` must be one of those compiled.
const Template *language_template(const Language *language, Layout layout, const Message *message);
