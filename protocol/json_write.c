#include "protocol/json_write.h"

enum { SHORT_STRING = 24 };

static bool is_plain(char byte)
{
    return (unsigned char)byte >= ' ' && byte != '"' && byte != '\\' && byte != 0x7f;
}

// Nearly every string is short and needs no escape. Returns its end, or NULL for any other.
static inline char *put_short_string(char *at, const char *text)
{
    size_t i = 0;
    for (*at++ = '"'; i < SHORT_STRING && is_plain(text[i]); i++)
        at[i] = text[i];
    at[i] = '"';
    return text[i] ? NULL : at + i + 1;
}

void json_write_string(Buffer *out, const char *text)
{
    char *end = put_short_string(buffer_reserve(out, SHORT_STRING + 2), text);
    if (end) {
        out->length = (size_t)(end - out->data);
        return;
    }
    buffer_append_char(out, '"');
    for (; *text; text++) {
        if (is_plain(*text))
            buffer_append_char(out, *text);
        else if (*text == '"' || *text == '\\' || *text == '\n')
            buffer_append(out, (char[]){'\\', (char)(*text == '\n' ? 'n' : *text)}, 2);
        else
            buffer_printf(out, "\\u%04x", (unsigned)*text);
    }
    buffer_append_char(out, '"');
}

// Needs room for a short string. Returns the value's end, or NULL if it takes more than that.
static inline char *put_scalar(char *at, const Field *field, const void *object)
{
    if (field->type > FIELD_BOOL)
        return field_is_scalar(field) ? put_short_string(at, field_string(field, object)) : NULL;
    if (field->thousandths)
        return NULL;
    int64_t value = field_int(field, object);
    if (field->type == FIELD_BOOL)
        return (char *)memcpy(at, value ? "true " : "false", sizeof "false") + 5 - value;
    *at = (char)('0' + (value & 15));
    return (uint64_t)value < 10 ? at + 1 : buffer_put_int(at, value);
}

void json_write_enclose(Buffer *out, size_t start, char open, char close)
{
    if (out->length == start)
        buffer_append_char(out, open);
    else
        out->data[start] = open;
    buffer_append_char(out, close);
}

static void write_items(Buffer *out, const Field *field, Span span, JsonAudience audience)
{
    size_t start = out->length;
    for (size_t i = 0; i < span.count; i++) {
        Value item = field->message ? (Value){field->message,
                                              (const char *)span.items + i * field->message->size}
                                    : ((const Value *)span.items)[i];
        buffer_append_char(out, ',');
        if (field->type == FIELD_MAP) {
            json_write_string(out, item.message->name);
            buffer_append_char(out, ':');
        }
        json_write_object(out, item.message, item.object, audience);
    }
    if (field->type == FIELD_MAP)
        json_write_enclose(out, start, '{', '}');
    else
        json_write_enclose(out, start, '[', ']');
}

void json_write_value(Buffer *out, const Field *field, const void *object, JsonAudience audience)
{
    if (field->thousandths) {
        buffer_append_thousandths(out, field_int(field, object));
        return;
    }
    switch (field->type) {
    case FIELD_INT:
    case FIELD_BOOL: {
        char *end = put_scalar(buffer_reserve(out, BUFFER_LONGEST_INT), field, object);
        out->length = (size_t)(end - out->data);
        break;
    }
    case FIELD_ENUM:
    case FIELD_CHARS:
    case FIELD_STRING:
        json_write_string(out, field_string(field, object));
        break;
    case FIELD_KEY:
        buffer_append_char(out, '"');
        buffer_append_hex(out, field_place(field, object), field->size);
        buffer_append_char(out, '"');
        break;
    case FIELD_JSON:
        buffer_append_string(out, field_string(field, object));
        break;
    case FIELD_OBJECT:
    case FIELD_POINTER:
        json_write_object(out, field->message, field_items(field, object).items, audience);
        break;
    case FIELD_VALUE: {
        const Value *value = field_place(field, object);
        json_write_object(out, value->message, value->object, audience);
        break;
    }
    case FIELD_EVENTS:
        json_write_events(out, *(const Events *)field_place(field, object), audience);
        break;
    default:
        write_items(out, field, field_items(field, object), audience);
    }
}

void json_write_fields(Buffer *out, const Message *message, const void *object,
                       JsonAudience audience)
{
    FIELD_EACH (message, field) {
        if ((field->screen_only && audience == JSON_FOR_WIRE) ||
            (field->optional && field_is_empty(field, object)))
            continue;
        if (field->flat) {
            const Value *value = field_place(field, object);
            json_write_fields(out, value->message, value->object, audience);
            continue;
        }
        // Copying the whole array is quicker than copying a varying part of it.
        char *at = buffer_reserve(out, sizeof field->key + SHORT_STRING + 2);
        at = (char *)memcpy(at, field->key, sizeof field->key) + field->key_length;
        char *end = put_scalar(at, field, object);
        out->length = (size_t)((end ? end : at) - out->data);
        if (!end)
            json_write_value(out, field, object, audience);
    }
}

void json_write_object(Buffer *out, const Message *message, const void *object,
                       JsonAudience audience)
{
    if (message->bare) {
        json_write_value(out, message->fields, object, audience);
        return;
    }
    size_t start = out->length;
    json_write_fields(out, message, object, audience);
    json_write_enclose(out, start, '{', '}');
}

void json_write_event(Buffer *out, const Message *message, const void *object,
                      JsonAudience audience)
{
    buffer_append_string(out, "{\"ev\":");
    json_write_string(out, message->name);
    json_write_fields(out, message, object, audience);
    buffer_append_char(out, '}');
}

void json_write_events(Buffer *out, Events events, JsonAudience audience)
{
    size_t start = out->length;
    EVENT_EACH (events, event) {
        buffer_append_char(out, ',');
        json_write_event(out, event->message, event->object, audience);
    }
    json_write_enclose(out, start, '[', ']');
}
