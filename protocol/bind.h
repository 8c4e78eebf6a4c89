// Fills a message's struct from JSON, typed words or a cell, under one set of checks. On false,
// `refusal` says why. STRING fields and Arguments borrow from the input.
#pragma once

#include "protocol/refusal.h"

struct cJSON;

// Input whose message is not known yet; zeroed means none was given.
typedef struct {
    const struct cJSON *json;
    char *words;
} Arguments;

bool bind_int(const Field *field, void *object, int64_t value, Refusal *refusal);
bool bind_string(const Field *field, void *object, const char *text, Refusal *refusal);
// Any scalar, as a person writes it.
bool bind_word(const Field *field, void *object, const char *word, Refusal *refusal);
// Checks that no required field is missing; `given` has a bit for each field, in order.
bool bind_check_given(const Message *message, uint64_t given, Refusal *refusal);
bool bind_mark_given(const Message *message, const Field *field, uint64_t *given, Refusal *refusal);

// Members by name. Those named in `passed` (NULL, or a list that ends with NULL) are skipped.
bool bind_json(const Message *message, void *object, const struct cJSON *json,
               const char *const *passed, Refusal *refusal);
// For a stored state that holds a copy of a settings file, whose rows may have changed since. In
// such a copy a missing member is taken from `settings`, and an unknown one is skipped.
bool bind_json_with_settings(const Message *message, void *object, const struct cJSON *json,
                             Value settings, Refusal *refusal);
bool bind_json_field(const Field *field, void *object, const struct cJSON *json, Refusal *refusal);
// Words by position, or as name=value. Cuts `words` up. A missing secret is left NULL. Arguments
// gather in `leftovers`, which needs two bytes more than `words` is long.
bool bind_words(const Message *message, void *object, char *words, char *leftovers,
                Refusal *refusal);
// JSON members by name; typed ones in any order, as `digits=4`, `digits 4`, `4` or `zero`.
bool bind_arguments(const Message *message, void *object, Arguments arguments, Refusal *refusal);

// Appends how `message` is typed, such as `login NAME [PASSWORD]`.
void bind_usage(const Message *message, Buffer *out);
// Appends an ENUM's names with `separator` between them.
void bind_choices(const Field *field, const char *separator, Buffer *out);
