// A text row, compiled against the message whose fields it may insert. data/README.md describes
// the markup. Only language.c and render.c look inside.
#pragma once

#include "common/list.h"
#include "protocol/catalog.h"
#include "protocol/message.h"

enum { TEMPLATE_DEEPEST_PATH = 3, TEMPLATE_BUCKETS = 251 };

typedef struct Template Template;

typedef enum {
    STEP_TEXT,
    STEP_STYLE,
    STEP_STYLE_END,
    STEP_TAB,
    STEP_ROW,
    STEP_WHO,
    // From here on, a step reads `value`.
    STEP_VALUE,
    STEP_PICK,
    STEP_EACH,
    STEP_IF,
    STEP_PLURAL,
    STEP_SPACED,
    STEP_ROSTER,
    STEP_FOCUS,
    STEP_NAME,
    STEP_REPEAT,
    STEP_BAR,
    STEP_PER,
    STEP_PERCENT,
    STEP_SECONDS,
    STEP_DATE,
    STEP_TIME,
} StepType;

typedef struct {
    const Field *fields[TEMPLATE_DEEPEST_PATH + 1]; // ends with NULL
} Path;

typedef struct {
    const char *value;
    const Template *template;
} Case;

typedef struct {
    StepType type;
    Path value, other;
    char *text, *other_text;
    size_t length; // of `text`
    int number;    // a style's code, a column or a width
    int right;     // the width to align to the right in, or 0
    const Template *row, *other_row;
    Buffer cases; // Case
} Step;

struct Template {
    Link link;
    const CatalogRow *row;
    const Message *message;
    bool compiling;
    Buffer steps; // Step
};

// The templates of one layout. It borrows its tables; a row missing from `own` is `fallback`'s.
typedef struct {
    const Catalog *own, *fallback;
    const char *const *prefixes; // of the ids to try first; ends with NULL
    Report *report;
    List templates[TEMPLATE_BUCKETS]; // by row
} TemplateSet;

// Compiles the row and those it refers to, each once. NULL if there is no such row.
const Template *template_compile(TemplateSet *set, const char *id, const Message *message);
void template_set_fini(TemplateSet *set);
