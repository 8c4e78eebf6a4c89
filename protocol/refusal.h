// Why a request was not carried out. A kind of refusal is a Message over this one struct: its
// name is the error code, and its row the sentence.
#pragma once

#include "protocol/message.h"

typedef struct {
    const Message *kind;
    char field[48];    // the request field at fault
    char subject[184]; // what the sentence is about
    const char *suggestion;
    const char *limit; // that was met
    int64_t min, max;
    int32_t retry_after_ms;
} Refusal;

extern const Field refusal_fields[];

// The members of a kind's Message.
#define REFUSAL(code, row_id) \
    .name = (code), .row = (row_id), .size = sizeof(Refusal), .fields = refusal_fields

extern const Message refusal_bad_json, refusal_not_an_object, refusal_line_too_long,
    refusal_bad_encoding, refusal_unknown_field, refusal_repeated_field, refusal_missing_field,
    refusal_usage, refusal_not_a_number, refusal_not_a_string, refusal_not_a_switch,
    refusal_not_a_container, refusal_not_a_choice, refusal_out_of_range, refusal_bad_length,
    refusal_bad_character, refusal_bad_id;
extern const Message *const refusal_kinds[];

// These fill `refusal` and return false, so that a check can end in `return refusal_set(...)`.
bool refusal_set(Refusal *refusal, const Message *kind, const char *subject);
bool refusal_set_field(Refusal *refusal, const Message *kind, const char *field);
