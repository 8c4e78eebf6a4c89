#include "protocol/refusal.h"

const Field refusal_fields[] = {
    FIELD(Refusal, field, AS_CHARS, .optional = true),
    FIELD(Refusal, subject, AS_CHARS, .screen_only = true),
    FIELD(Refusal, suggestion, AS_STRING, .optional = true),
    FIELD(Refusal, limit, AS_STRING, .optional = true),
    FIELD(Refusal, min, AS_INT, .optional = true),
    FIELD(Refusal, max, AS_INT, .optional = true),
    FIELD(Refusal, retry_after_ms, AS_INT, .optional = true),
    {0},
};

const Message refusal_bad_json = {REFUSAL("bad_json", "error.bad_json")};
const Message refusal_not_an_object = {REFUSAL("bad_request", "error.not_an_object")};
const Message refusal_line_too_long = {REFUSAL("line_too_long", "error.line_too_long")};
const Message refusal_bad_encoding = {REFUSAL("bad_request", "error.bad_encoding")};
const Message refusal_unknown_field = {REFUSAL("bad_request", "error.unknown_field")};
const Message refusal_repeated_field = {REFUSAL("bad_request", "error.repeated_field")};
const Message refusal_missing_field = {REFUSAL("bad_request", "error.missing_field")};
const Message refusal_usage = {REFUSAL("bad_request", "error.usage")};
const Message refusal_not_a_number = {REFUSAL("bad_request", "error.not_a_number")};
const Message refusal_not_a_string = {REFUSAL("bad_request", "error.not_a_string")};
const Message refusal_not_a_switch = {REFUSAL("bad_request", "error.not_a_switch")};
const Message refusal_not_a_container = {REFUSAL("bad_request", "error.not_a_container")};
const Message refusal_not_a_choice = {REFUSAL("bad_request", "error.not_a_choice")};
const Message refusal_out_of_range = {REFUSAL("bad_request", "error.out_of_range")};
const Message refusal_bad_length = {REFUSAL("bad_request", "error.bad_length")};
const Message refusal_bad_character = {REFUSAL("bad_request", "error.bad_character")};
const Message refusal_bad_id = {REFUSAL("bad_request", "error.bad_id")};

const Message *const refusal_kinds[] = {
    &refusal_bad_json,      &refusal_not_an_object, &refusal_line_too_long,
    &refusal_bad_encoding,  &refusal_unknown_field, &refusal_repeated_field,
    &refusal_missing_field, &refusal_usage,         &refusal_not_a_number,
    &refusal_not_a_string,  &refusal_not_a_switch,  &refusal_not_a_container,
    &refusal_not_a_choice,  &refusal_out_of_range,  &refusal_bad_length,
    &refusal_bad_character, &refusal_bad_id,        NULL,
};

bool refusal_set(Refusal *refusal, const Message *kind, const char *subject)
{
    *refusal = (Refusal){.kind = kind};
    SET_STRING(refusal->subject, subject);
    return false;
}

bool refusal_set_field(Refusal *refusal, const Message *kind, const char *field)
{
    *refusal = (Refusal){.kind = kind};
    SET_STRING(refusal->field, field);
    return false;
}
