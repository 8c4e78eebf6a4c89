#include "protocol/template.h"

#include <stdlib.h>
#include <strings.h>

#include "common/unicode.h"
#include "protocol/style.h"

enum { MOST_ARGUMENTS = 2, WIDEST = 200 };

typedef struct {
    TemplateSet *set;
    Template *template;
    Buffer text; // the literal so far
} Compiler;

#define FAULT(compiler, ...)                                                \
    (report_fault((compiler)->set->report, (compiler)->template->row->path, \
                  (compiler)->template->row->line, __VA_ARGS__),            \
     false)

typedef enum { TAKES_ANY, TAKES_SCALAR, TAKES_NUMBER, TAKES_PARTS, TAKES_NAMES } Takes;

static const struct {
    const char *name;
    StepType type;
    Takes takes;
    int least_arguments, most_arguments;
} filters[] = {
    {"pick", STEP_PICK, TAKES_SCALAR, 1, 1},
    {"each", STEP_EACH, TAKES_PARTS, 1, 2},
    {"if", STEP_IF, TAKES_ANY, 1, 2},
    {"plural", STEP_PLURAL, TAKES_NUMBER, 2, 2},
    {"spaced", STEP_SPACED, TAKES_SCALAR, 0, 0},
    {"spelled", STEP_SPACED, TAKES_SCALAR, 1, 1},
    {"repeat", STEP_REPEAT, TAKES_NUMBER, 1, 1},
    {"bar", STEP_BAR, TAKES_NUMBER, 2, 2},
    {"per", STEP_PER, TAKES_NUMBER, 1, 1},
    {"percent", STEP_PERCENT, TAKES_NUMBER, 1, 1},
    {"roster", STEP_ROSTER, TAKES_NAMES, 0, 0},
    {"focus", STEP_FOCUS, TAKES_NUMBER, 0, 0},
    {"name", STEP_NAME, TAKES_NUMBER, 0, 1},
    {"seconds", STEP_SECONDS, TAKES_NUMBER, 0, 0},
    {"date", STEP_DATE, TAKES_NUMBER, 0, 0},
    {"time", STEP_TIME, TAKES_NUMBER, 0, 0},
};

static void end_text(Compiler *compiler)
{
    if (!compiler->text.length)
        return;
    *BUFFER_PUSH(&compiler->template->steps, Step) = (Step){
        .type = STEP_TEXT, .text = buffer_string(&compiler->text), .length = compiler->text.length};
    compiler->text = (Buffer){0};
}

static Step *add_step(Compiler *compiler, StepType type)
{
    end_text(compiler);
    Step *step = BUFFER_PUSH(&compiler->template->steps, Step);
    step->type = type;
    return step;
}

static bool unknown_variable(Compiler *compiler, const Message *message, const char *name)
{
    Buffer known = {0};
    FIELD_EACH (message, field)
        buffer_printf(&known, "%s%s", known.length ? ", " : "", field->name);
    (void)FAULT(compiler, "unknown variable \"%s\"; this row has %s", name,
                known.length ? known.data : "none");
    buffer_fini(&known);
    return false;
}

static const Field *compile_path(Compiler *compiler, char *names, Path *path)
{
    const Message *message = compiler->template->message;
    const Field *field = NULL;
    for (size_t depth = 0; names; depth++) {
        const char *name = strsep(&names, ".");
        if (depth == TEMPLATE_DEEPEST_PATH ||
            (field && field->type != FIELD_OBJECT && field->type != FIELD_POINTER)) {
            (void)FAULT(compiler, "\"%s\" has no part \"%s\"", field->name, name);
            return NULL;
        }
        if (!(field = path->fields[depth] = message_field(message, name))) {
            unknown_variable(compiler, message, name);
            return NULL;
        }
        message = field->message;
    }
    return field;
}

static bool compile_width(Compiler *compiler, const char *text, int *width)
{
    char *end;
    long number = strtol(text, &end, 10);
    *width = (int)number;
    return (!*end && number > 0 && number <= WIDEST) ||
           FAULT(compiler, "\"%s\" is not a width from 1 to %d", text, WIDEST);
}

// An absent or empty `id` is no row.
static bool compile_row(Compiler *compiler, const char *id, const Message *message,
                        const Template **row)
{
    if (!id || !*id)
        return true;
    if (!(*row = template_compile(compiler->set, id, message)))
        return FAULT(compiler, "there is no row \"%s\"", id);
    return !(*row)->compiling || FAULT(compiler, "the row \"%s\" ends up inside itself", id);
}

// The cases of `pick:id` are the rows `id.VALUE`; the row `id` serves every other value.
static bool compile_cases(Compiler *compiler, Step *step, const char *id)
{
    TemplateSet *set = compiler->set;
    const Message *message = compiler->template->message;
    char *prefix = memory_format("%s.", id);
    size_t length = strlen(prefix);
    bool sound = true;
    const Catalog *tables[] = {set->own, set->fallback};
    for (size_t t = 0; t < COUNT_OF(tables); t++) {
        size_t count;
        const CatalogRow *rows = catalog_range(tables[t], prefix, &count);
        for (size_t i = 0; i < count; i++) {
            if (strchr(rows[i].id + length, '.') || (t > 0 && catalog_find(set->own, rows[i].id)))
                continue;
            Case entry = {.value = rows[i].id + length};
            sound &= compile_row(compiler, rows[i].id, message, &entry.template);
            *BUFFER_PUSH(&step->cases, Case) = entry;
        }
    }
    free(prefix);
    if (!step->cases.length || catalog_find(set->own, id) || catalog_find(set->fallback, id))
        sound &= compile_row(compiler, id, message, &step->row);
    return sound;
}

static bool compile_arguments(Compiler *compiler, Step *step, const Field *field, char **arguments)
{
    const Message *message = compiler->template->message;
    switch (step->type) {
    case STEP_PICK:
        return compile_cases(compiler, step, arguments[0]);
    case STEP_EACH:
        step->text = memory_string(arguments[1] ? arguments[1] : "");
        return compile_row(compiler, arguments[0], field->message, &step->row);
    case STEP_IF:
        return compile_row(compiler, arguments[0], message, &step->row) &&
               compile_row(compiler, arguments[1], message, &step->other_row);
    case STEP_PLURAL:
        step->other_text = memory_string(arguments[1]);
        // fall through
    case STEP_REPEAT:
    case STEP_SPACED:
    case STEP_NAME:
        step->text = memory_string(arguments[0] ? arguments[0] : "");
        return true;
    case STEP_BAR:
    case STEP_PER:
    case STEP_PERCENT:
        if (!(field = compile_path(compiler, arguments[0], &step->other)))
            return false;
        if (field->type != FIELD_INT)
            return FAULT(compiler, "\"%s\" is not a number", field->name);
        return !arguments[1] || compile_width(compiler, arguments[1], &step->number);
    default:
        return true;
    }
}

static bool takes(Takes kind, const Field *field)
{
    return kind == TAKES_ANY || (kind == TAKES_SCALAR && field_is_scalar(field)) ||
           (kind == TAKES_NUMBER && field->type == FIELD_INT) ||
           (kind == TAKES_PARTS && field->message) ||
           (kind == TAKES_NAMES && field->message == &message_text_item);
}

static bool compile_filter(Compiler *compiler, Step *step, const Field *field, char *text)
{
    const char *name = unicode_trim(strsep(&text, ":"));
    char *arguments[MOST_ARGUMENTS] = {0};
    int count = 0;
    while (text && count < MOST_ARGUMENTS)
        arguments[count++] = strsep(&text, ":");
    if (strcmp(name, "right") == 0)
        return compile_width(compiler, count == 1 ? arguments[0] : "", &step->right);
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (strcmp(name, filters[i].name) != 0)
            continue;
        if (step->type != STEP_VALUE)
            return FAULT(compiler, "only \"right\" may follow another filter");
        if (text || count < filters[i].least_arguments || count > filters[i].most_arguments)
            return FAULT(compiler, "\"%s\" takes %d argument(s)", name, filters[i].most_arguments);
        if (!takes(filters[i].takes, field))
            return FAULT(compiler, "\"%s\" does not work on \"%s\"", name, field->name);
        step->type = filters[i].type;
        return compile_arguments(compiler, step, field, arguments);
    }
    return FAULT(compiler, "unknown filter \"%s\"", name);
}

// `text` is what stood between {{ and }}.
static bool compile_insert(Compiler *compiler, char *text)
{
    Step *step = add_step(compiler, STEP_VALUE);
    // What follows a name may end in a space.
    char *head =
        strncmp(text, "who:", 4) == 0 ? strsep(&text, "|") : unicode_trim(strsep(&text, "|"));
    if (!text && strncmp(head, "tab:", 4) == 0) {
        step->type = STEP_TAB;
        return compile_width(compiler, head + 4, &step->number);
    }
    if (!text && strncmp(head, "row:", 4) == 0) {
        step->type = STEP_ROW;
        return compile_row(compiler, head + 4, compiler->template->message, &step->row);
    }
    if (!text && strncmp(head, "who:", 4) == 0) {
        char *suffix = head + 4, *row = strsep(&suffix, ":");
        step->type = STEP_WHO;
        step->text = memory_string(suffix ? suffix : "");
        return compile_row(compiler, row, compiler->template->message, &step->row);
    }
    const Field *field = compile_path(compiler, head, &step->value);
    if (!field)
        return false;
    while (text)
        if (!compile_filter(compiler, step, field, strsep(&text, "|")))
            return false;
    return step->type != STEP_VALUE || !field->message ||
           FAULT(compiler, "\"%s\" has parts: name one, or use \"each\"", field->name);
}

// The compile functions below read from `*at` and move it on.

static bool compile_braces(Compiler *compiler, const char **at)
{
    const char *start = *at + 2, *end = strstr(start, "}}");
    if (!end)
        return FAULT(compiler, "{{ is never closed");
    char *text = memory_format("%.*s", (int)(end - start), start);
    bool sound = compile_insert(compiler, text);
    free(text);
    *at = end + 2;
    return sound;
}

static bool compile_style(Compiler *compiler, const char **at)
{
    const char *name = *at + 1;
    size_t length = strcspn(name, ":{}");
    if (name[length] != ':')
        return FAULT(compiler, "{ must open {colour:words} or {{name}}; write \\{ for a brace");
    int code = style_code(name, length);
    if (!code)
        return FAULT(compiler,
                     "unknown colour \"%.*s\"; the colour comes first, as in {blue:words}",
                     (int)length, name);
    add_step(compiler, STEP_STYLE)->number = code;
    *at = name + length + 1;
    return true;
}

static bool compile_character(Compiler *compiler, const char **at)
{
    static const char escapes[] = "ns{}\\", meanings[] = "\n {}\\";
    char byte = *(*at)++;
    const char *escape = byte == '\\' && **at ? strchr(escapes, **at) : NULL;
    if (escape) {
        byte = meanings[escape - escapes];
        (*at)++;
    } else if (byte == '\r') { // a line break inside a cell
        *at += **at == '\n';
        byte = '\n';
    } else if ((unsigned char)byte < ' ' && byte != '\n') {
        return FAULT(compiler, "a control character (%d) in the text", byte);
    }
    buffer_append_char(&compiler->text, byte);
    return true;
}

static void compile_text(Compiler *compiler, const char *at)
{
    int open_styles = 0;
    bool sound = true;
    while (*at && sound) {
        if (at[0] == '{' && at[1] == '{') {
            sound = compile_braces(compiler, &at);
        } else if (*at == '{') {
            sound = compile_style(compiler, &at);
            open_styles++;
        } else if (*at == '}') {
            sound = open_styles-- > 0 || FAULT(compiler, "} closes nothing; write \\} for a brace");
            add_step(compiler, STEP_STYLE_END);
            at++;
        } else {
            sound = compile_character(compiler, &at);
        }
    }
    end_text(compiler);
    if (sound && open_styles)
        (void)FAULT(compiler, "a colour's { is never closed");
}

static CatalogRow *use_row(const TemplateSet *set, const char *id)
{
    CatalogRow *row = catalog_find(set->own, id);
    if (row)
        row->used = true;
    CatalogRow *fallback = row && *row->text ? NULL : catalog_find(set->fallback, id);
    if (fallback)
        fallback->used = true;
    return fallback ? fallback : row;
}

static const CatalogRow *use_row_of_layout(const TemplateSet *set, const char *id)
{
    for (const char *const *prefix = set->prefixes; *prefix; prefix++) {
        char prefixed[128];
        memory_set_string(stpcpy(prefixed, *prefix), sizeof prefixed - strlen(*prefix), id);
        const CatalogRow *row = use_row(set, prefixed);
        if (row)
            return row;
    }
    return use_row(set, id);
}

const Template *template_compile(TemplateSet *set, const char *id, const Message *message)
{
    const CatalogRow *row = use_row_of_layout(set, id);
    if (!row)
        return NULL;
    List *bucket = &set->templates[(uintptr_t)row / sizeof *row % TEMPLATE_BUCKETS];
    LIST_EACH (bucket, Template, link, template)
        if (template->row == row && template->message->fields == message->fields)
            return template;
    Template *template = memory_zeroed(sizeof *template);
    *template = (Template){.row = row, .message = message, .compiling = true};
    list_append(bucket, &template->link);
    compile_text(&(Compiler){.set = set, .template = template}, row->text);
    template->compiling = false;
    return template;
}

static void template_destroy(Template *template)
{
    BUFFER_EACH (&template->steps, Step, step) {
        free(step->text);
        free(step->other_text);
        buffer_fini(&step->cases);
    }
    buffer_fini(&template->steps);
    free(template);
}

void template_set_fini(TemplateSet *set)
{
    for (size_t i = 0; i < TEMPLATE_BUCKETS; i++)
        LIST_EACH (&set->templates[i], Template, link, template)
            template_destroy(template);
}
