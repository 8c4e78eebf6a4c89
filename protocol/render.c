#include "protocol/render.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "common/unicode.h"
#include "protocol/events.h"
#include "protocol/style.h"
#include "protocol/wrap.h"

enum { DEEPEST_STYLE = 8, MOST_REPEATS = 80, NARROW_LAST_TAB = 24 };

typedef struct {
    Buffer *out;
    size_t start;
    const Language *language;
    Layout layout;
    bool color;
    int styles[DEEPEST_STYLE];
    int depth;
    Span roster;       // the names of a match's seats
    const char *focus; // whose the events are just now
} Renderer;

// A field and the struct that holds it, which is NULL behind a null pointer.
typedef struct {
    const Field *field;
    const void *object;
} Place;

static void run(Renderer *renderer, const Template *template, const void *object);

static void write_style(Renderer *renderer, int code)
{
    buffer_append_string(renderer->out, "\x1b[");
    buffer_append_int(renderer->out, code);
    buffer_append_char(renderer->out, 'm');
}

static void begin_style(Renderer *renderer, int code)
{
    if (renderer->color && renderer->depth++ < DEEPEST_STYLE)
        write_style(renderer, renderer->styles[renderer->depth - 1] = code);
}

static void end_style(Renderer *renderer)
{
    if (!renderer->color || --renderer->depth >= DEEPEST_STYLE)
        return;
    write_style(renderer, 0);
    for (int i = 0; i < renderer->depth; i++)
        write_style(renderer, renderer->styles[i]);
}

static void repeat(Buffer *out, const char *text, int64_t times)
{
    size_t length = times > 0 ? strlen(text) : 0;
    for (int64_t i = 0; i < MIN(times, MOST_REPEATS); i++)
        buffer_append(out, text, length);
}

static void pad(Buffer *out, size_t offset, size_t spaces)
{
    buffer_reserve(out, spaces);
    memmove(out->data + offset + spaces, out->data + offset, out->length - offset);
    memset(out->data + offset, ' ', spaces);
    out->length += spaces;
}

static size_t width_since(Buffer *out, size_t offset)
{
    return unicode_width(buffer_string(out) + offset, out->length - offset);
}

static void tab(Renderer *renderer, size_t column)
{
    Buffer *out = renderer->out;
    const char *above =
        memrchr(buffer_string(out) + renderer->start, '\n', out->length - renderer->start);
    size_t width = width_since(out, above ? (size_t)(above + 1 - out->data) : renderer->start);
    if (renderer->layout == LAYOUT_NARROW && column > NARROW_LAST_TAB)
        column = width + 2;
    if (renderer->layout >= LAYOUT_PLAIN)
        column = 0;
    pad(out, out->length, width < column ? column - width : 1);
}

static Place follow(const Path *path, const void *object)
{
    const Field *const *field = path->fields;
    for (; field[1]; field++)
        object = object ? field_items(*field, object).items : NULL;
    return (Place){*field, object};
}

static int64_t number_at(const Path *path, const void *object)
{
    Place place = follow(path, object);
    return place.object ? field_int(place.field, place.object) : 0;
}

static void run_lines(Renderer *renderer, Value value)
{
    Buffer *out = renderer->out;
    size_t start = out->length;
    run(renderer, language_template(renderer->language, renderer->layout, value.message),
        value.object);
    if (out->length > start && out->data[out->length - 1] != '\n')
        buffer_append_char(out, '\n');
}

typedef struct {
    char digits[24];
} Spare;

static const char *scalar_text(Place place, Spare *spare)
{
    if (place.field->type == FIELD_BOOL)
        return field_int(place.field, place.object) ? "true" : "false";
    if (place.field->type != FIELD_INT)
        return field_string(place.field, place.object);
    Buffer digits = {.data = spare->digits, .capacity = sizeof spare->digits};
    buffer_append_int(&digits, field_int(place.field, place.object));
    return buffer_string(&digits);
}

static void insert(Renderer *renderer, Place place)
{
    if (place.field->thousandths) {
        buffer_append_thousandths(renderer->out, field_int(place.field, place.object));
    } else if (place.field->type == FIELD_INT) {
        buffer_append_int(renderer->out, field_int(place.field, place.object));
    } else if (place.field->type == FIELD_KEY) {
        if (!field_is_empty(place.field, place.object))
            buffer_append_hex(renderer->out, field_place(place.field, place.object),
                              place.field->size);
    } else if (field_is_scalar(place.field) || place.field->type == FIELD_JSON) {
        unicode_append_inert(renderer->out, scalar_text(place, &(Spare){0}));
    } else if (place.field->type == FIELD_EVENTS) {
        Events events = *(const Events *)field_place(place.field, place.object);
        EVENT_EACH (events, event)
            run_lines(renderer, (Value){event->message, event->object});
    } else {
        Span values = field_items(place.field, place.object);
        for (const Value *value = values.items; values.count--; value++) {
            if (!value->message->row) // options and states have none
                continue;
            if (place.field->flat)
                run(renderer,
                    language_template(renderer->language, renderer->layout, value->message),
                    value->object);
            else
                run_lines(renderer, *value);
        }
    }
}

static void pick(Renderer *renderer, const Step *step, Place place, const void *object)
{
    Spare spare;
    const char *value = scalar_text(place, &spare);
    const Template *row = step->row;
    for (size_t i = 0; i < BUFFER_COUNT(&step->cases, Case); i++) {
        const Case *entry = &BUFFER_ITEMS(&step->cases, Case)[i];
        if (memory_same_name(entry->value, value)) {
            row = entry->template;
            break;
        }
    }
    if (row)
        run(renderer, row, object);
    else
        insert(renderer, place);
}

static void each(Renderer *renderer, const Step *step, Place place)
{
    Span span = field_items(place.field, place.object);
    for (size_t i = 0; i < span.count; i++) {
        buffer_append_string(renderer->out, i ? step->text : "");
        run(renderer, step->row, (const char *)span.items + i * place.field->message->size);
    }
}

// `blank`, unless it is empty, is said for an underscore.
static void spaced(Buffer *out, const char *text, const char *blank)
{
    while (*text) {
        char character[5] = "";
        size_t length = unicode_first_length(text);
        memcpy(character, text, MIN(length, sizeof character - 1));
        unicode_append_inert(out, *character == '_' && *blank ? blank : character);
        text += length;
        buffer_append_string(out, *text ? " " : "");
    }
}

static void bar(Renderer *renderer, int64_t value, int64_t full, int64_t width)
{
    // Rounded up, so that whoever lives shows something.
    int64_t filled = full > 0 ? MIN((MAX(value, 0) * width + full - 1) / full, width) : 0;
    begin_style(renderer, value * 2 > full   ? STYLE_GREEN
                          : value * 4 > full ? STYLE_YELLOW
                                             : STYLE_RED);
    repeat(renderer->out, "█", filled);
    end_style(renderer);
    begin_style(renderer, STYLE_GRAY);
    repeat(renderer->out, "░", width - filled);
    end_style(renderer);
}

static void moment(Buffer *out, time_t seconds, bool with_time)
{
    enum { ROOM = 32 };
    struct tm parts;
    if (gmtime_r(&seconds, &parts))
        out->length +=
            strftime(buffer_reserve(out, ROOM), ROOM, with_time ? "%F %R" : "%F", &parts);
}

static const char *name_of(const Renderer *renderer, int64_t seat)
{
    return (uint64_t)seat < renderer->roster.count
               ? ((const char *const *)renderer->roster.items)[seat]
               : NULL;
}

static void write_name(Buffer *out, const char *name, const char *suffix)
{
    if (name) {
        unicode_append_inert(out, name);
        buffer_append_string(out, suffix);
    }
}

static void run_number_filter(Renderer *renderer, const Step *step, int64_t value,
                              const void *object)
{
    Buffer *out = renderer->out;
    int64_t other = step->other.fields[0] ? number_at(&step->other, object) : 0;
    if (step->type == STEP_PLURAL)
        buffer_append_string(out, value == 1 ? step->text : step->other_text);
    else if (step->type == STEP_FOCUS)
        renderer->focus = name_of(renderer, value);
    else if (step->type == STEP_NAME)
        write_name(out, name_of(renderer, value), step->text);
    else if (step->type == STEP_REPEAT)
        repeat(out, step->text, value);
    else if (step->type == STEP_BAR)
        bar(renderer, value, other, step->number / (renderer->layout == LAYOUT_NARROW ? 2 : 1));
    else if (step->type == STEP_SECONDS)
        buffer_append_int(out, (value + 999) / 1000);
    else if (step->type == STEP_DATE || step->type == STEP_TIME)
        moment(out, value, step->type == STEP_TIME);
    else if (other == 0)
        buffer_append_char(out, '-');
    else if (step->type == STEP_PER)
        buffer_printf(out, "%.1f", (double)value / (double)other);
    else
        buffer_printf(out, "%" PRId64 "%%", (value * 100 + other / 2) / other);
}

static void run_value(Renderer *renderer, const Step *step, const void *object)
{
    Place place = follow(&step->value, object);
    if (step->type == STEP_IF) {
        bool present = place.object && !field_is_empty(place.field, place.object);
        run(renderer, present ? step->row : step->other_row, object);
    } else if (!place.object) {
        return;
    } else if (step->type == STEP_VALUE) {
        insert(renderer, place);
    } else if (step->type == STEP_PICK) {
        pick(renderer, step, place, object);
    } else if (step->type == STEP_EACH) {
        each(renderer, step, place);
    } else if (step->type == STEP_ROSTER) {
        renderer->roster = field_items(place.field, place.object);
    } else if (step->type == STEP_SPACED) {
        spaced(renderer->out, scalar_text(place, &(Spare){0}), step->text);
    } else {
        run_number_filter(renderer, step, field_int(place.field, place.object), object);
    }
}

static void run(Renderer *renderer, const Template *template, const void *object)
{
    Buffer *out = renderer->out;
    size_t count = template ? BUFFER_COUNT(&template->steps, Step) : 0;
    for (size_t i = 0; i < count; i++) {
        const Step *step = &BUFFER_ITEMS(&template->steps, Step)[i];
        switch (step->type) {
        case STEP_TEXT:
            buffer_append(out, step->text, step->length);
            break;
        case STEP_STYLE:
            begin_style(renderer, step->number);
            break;
        case STEP_STYLE_END:
            end_style(renderer);
            break;
        case STEP_TAB:
            tab(renderer, (size_t)step->number);
            break;
        case STEP_WHO:
            write_name(out, renderer->focus, step->text);
            run(renderer, renderer->focus ? NULL : step->row, object);
            break;
        case STEP_ROW:
            run(renderer, step->row, object);
            break;
        default: {
            size_t start = out->length;
            run_value(renderer, step, object);
            size_t width = step->right ? width_since(out, start) : 0;
            if (width < (size_t)step->right && renderer->layout < LAYOUT_PLAIN)
                pad(out, start, (size_t)step->right - width);
        }
        }
    }
}

static Renderer renderer_for(Buffer *out, const Screen *screen)
{
    bool narrow = screen->width && screen->layout == LAYOUT_USUAL;
    return (Renderer){.out = out,
                      .start = out->length,
                      .language = screen->language,
                      .layout = narrow ? LAYOUT_NARROW : screen->layout,
                      .color = screen->color};
}

void render_text(Buffer *out, const Screen *screen, Value value)
{
    Renderer renderer = renderer_for(out, screen);
    run(&renderer, language_template(screen->language, renderer.layout, value.message),
        value.object);
}

void render_lines(Buffer *out, const Screen *screen, Value value)
{
    Renderer renderer = renderer_for(out, screen);
    run_lines(&renderer, value);
    if (renderer.layout == LAYOUT_NARROW)
        wrap_lines(out, renderer.start, screen->width);
}
