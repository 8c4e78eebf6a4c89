// A message is a C struct and the description of its fields. JSON, text, data files and the store
// all read and write structs through these descriptions.
#pragma once

#include <stdbool.h>

#include "common/buffer.h"

typedef struct Message Message;

typedef enum {
    FIELD_INT,       // a signed integer of 2, 4 or 8 bytes
    FIELD_BOOL,      // bool
    FIELD_ENUM,      // an index into `names`
    FIELD_CHARS,     // a char array that holds a C string
    FIELD_STRING,    // const char *, borrowed
    FIELD_KEY,       // a Key, written in hex; all zeros is empty
    FIELD_JSON,      // const char *, borrowed, that is JSON already
    FIELD_OBJECT,    // a `message`, embedded
    FIELD_POINTER,   // a `message`, borrowed
    FIELD_ARRAY,     // an embedded array of `message`, with an int32_t that counts it
    FIELD_LIST,      // a Span of `message`
    FIELD_VALUE,     // a Value
    FIELD_VALUES,    // a Span of Value
    FIELD_MAP,       // a Span of Value; in JSON, an object keyed by the messages' names
    FIELD_EVENTS,    // Events
    FIELD_ARGUMENTS, // Arguments, which the receiver binds to a message of its choice
} FieldType;

// How two values of a counter combine.
typedef enum { MERGE_SUM, MERGE_MAX, MERGE_MIN, MERGE_LATEST } Merge;

typedef struct {
    const char *name;
    char key[32]; // `,"name":`, ready for JSON
    FieldType type;
    uint8_t key_length;
    bool optional;    // input may leave it out, and output does while it is `initial` or empty
    bool screen_only; // for text and the store, not for the wire
    bool flat;        // a VALUE whose fields stand among its parent's, and whose row ends no line
    bool thousandths; // an INT, not negative, that is written with three decimals
    bool rest;        // typed, it takes the rest of the line
    bool by_value;    // typed, an optional INT or ENUM that takes a fitting word at any position
    bool secret;      // typed, it is asked for when missing, and never shown
    bool confirmed;   // a secret that is asked for twice
    Merge merge;
    size_t offset, size, count_offset;
    int64_t initial;
    int64_t min, max; // of a number, or of a string's characters; a `max` of 0 is no bounds
    const char *alphabet;
    const char *const *names;
    const Message *message;
} Field;

struct Message {
    const char *name; // on the wire
    const char *row;  // in the text tables
    size_t size;
    const Field *fields;  // ends with a field that has no name
    bool board_unchanged; // by this event
    bool bare;            // in JSON it is its first field alone, without braces
};

// Any message, borrowed.
typedef struct {
    const Message *message;
    const void *object;
} Value;

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are literals, types and members
#define FIELD_NAMED(label, Type, member, ...)                                           \
    {.name = label, .key = ",\"" label "\":", .key_length = sizeof(label) + 3,          \
     .offset = offsetof(Type, member), .size = sizeof(((Type *)0)->member), __VA_ARGS__}
#define FIELD(Type, member, ...) FIELD_NAMED(#member, Type, member, __VA_ARGS__)
#define FIELDS(...) (const Field[]){__VA_ARGS__, {0}}
// The members of a Message: MESSAGE("judged", "baseball.judged", Judged, FIELD(...), ...).
#define MESSAGE(wire_name, row_id, Type, ...) \
    .name = wire_name, .row = row_id, .size = sizeof(Type), .fields = FIELDS(__VA_ARGS__)
#define EMPTY_MESSAGE(wire_name, row_id) .name = wire_name, .row = row_id, .fields = message_no_fields
// A message that only stands inside others.
#define PART(Type, ...) MESSAGE(NULL, NULL, Type, __VA_ARGS__)
#define NAMES(...) (const char *const[]){__VA_ARGS__, NULL}
#define MESSAGES(...) (const Message *const[]){__VA_ARGS__, NULL}
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#define AS_INT .type = FIELD_INT
#define AS_INT_IN(least, most) .type = FIELD_INT, .min = (least), .max = (most)
#define AS_THOUSANDTHS .type = FIELD_INT, .thousandths = true
#define AS_BOOL .type = FIELD_BOOL
#define AS_ENUM(list) .type = FIELD_ENUM, .names = (list)
#define AS_CHARS .type = FIELD_CHARS
#define AS_STRING .type = FIELD_STRING
#define AS_KEY .type = FIELD_KEY
#define AS_JSON .type = FIELD_JSON
#define AS_OBJECT(part) .type = FIELD_OBJECT, .message = &(part)
#define AS_POINTER(part) .type = FIELD_POINTER, .message = &(part), .optional = true
#define AS_ARRAY(part, Type, counter) \
    .type = FIELD_ARRAY, .message = &(part), .count_offset = offsetof(Type, counter)
#define AS_LIST(part) .type = FIELD_LIST, .message = &(part)
#define AS_VALUE .type = FIELD_VALUE
#define AS_FLAT_VALUE .type = FIELD_VALUE, .flat = true, .optional = true
#define AS_VALUES .type = FIELD_VALUES
#define AS_MAP .type = FIELD_MAP
#define AS_EVENTS .type = FIELD_EVENTS
#define AS_ARGUMENTS .type = FIELD_ARGUMENTS, .optional = true

// NOLINTBEGIN(bugprone-macro-parentheses): `field` is a declared name
#define FIELD_EACH(message, field) \
    for (const Field *field = (message)->fields; field->name; field++)
// NOLINTEND(bugprone-macro-parentheses)

extern const Field message_no_fields[];
// An item of a list of strings: a `const char *`, called `text` in the text tables.
extern const Message message_text_item;

// Zeroes `object` and gives its numbers their initial values.
void message_init(const Message *message, void *object);
const Field *message_field(const Message *message, const char *name);

bool field_is_scalar(const Field *field);
bool field_is_empty_compound(const Field *field, const void *object);
void field_set_int(const Field *field, void *object, int64_t value);
// The objects of an OBJECT, POINTER, ARRAY or LIST, or the Values of a VALUE, VALUES or MAP.
Span field_items(const Field *field, const void *object);

static inline const void *field_place(const Field *field, const void *object)
{
    return (const char *)object + field->offset;
}

// Of an INT, BOOL or ENUM.
static inline int64_t field_int(const Field *field, const void *object)
{
    const void *place = field_place(field, object);
    switch (field->size) {
    case sizeof(int32_t):
        return *(const int32_t *)place;
    case sizeof(int16_t):
        return *(const int16_t *)place;
    case sizeof(int64_t):
        return *(const int64_t *)place;
    default:
        return *(const bool *)place;
    }
}

// Of a CHARS, STRING, JSON or ENUM; never NULL.
static inline const char *field_string(const Field *field, const void *object)
{
    if (field->type == FIELD_CHARS)
        return field_place(field, object);
    if (field->type == FIELD_ENUM)
        return field->names[field_int(field, object)];
    const char *text = *(const char *const *)field_place(field, object);
    return text ? text : "";
}

// Whether it is `initial`, or has nothing in it.
static inline bool field_is_empty(const Field *field, const void *object)
{
    if (field->type <= FIELD_ENUM)
        return field_int(field, object) == field->initial;
    return field->type <= FIELD_STRING ? !*field_string(field, object)
                                       : field_is_empty_compound(field, object);
}
