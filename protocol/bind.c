#include "protocol/bind.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "common/unicode.h"

static bool refuse_bounds(Refusal *refusal, const Message *kind, const Field *field, int64_t min,
                          int64_t max)
{
    refusal_set_field(refusal, kind, field->name);
    refusal->min = min;
    refusal->max = max;
    return false;
}

bool bind_int(const Field *field, void *object, int64_t value, Refusal *refusal)
{
    int64_t widest = INT64_MAX >> (64 - 8 * field->size);
    int64_t min = field->max ? field->min : -widest, max = field->max ? field->max : widest;
    if (value < min || value > max)
        return refuse_bounds(refusal, &refusal_out_of_range, field, min, max);
    field_set_int(field, object, value);
    return true;
}

void bind_choices(const Field *field, const char *separator, Buffer *out)
{
    for (const char *const *name = field->names; *name; name++)
        buffer_printf(out, "%s%s", name == field->names ? "" : separator, *name);
}

static bool bind_choice(const Field *field, void *object, const char *text, Refusal *refusal)
{
    for (int64_t i = 0; field->names[i]; i++) {
        if (strcasecmp(field->names[i], text) == 0) {
            field_set_int(field, object, i);
            return true;
        }
    }
    Buffer choices = {0};
    bind_choices(field, ", ", &choices);
    refusal_set_field(refusal, &refusal_not_a_choice, field->name);
    SET_STRING(refusal->subject, buffer_string(&choices));
    buffer_fini(&choices);
    return false;
}

// Spaces around a password are no part of it, and so cannot make it long enough.
static int64_t count_trimmed(const char *text)
{
    char *copy = memory_string(text);
    int64_t count = (int64_t)unicode_count(unicode_trim(copy));
    explicit_bzero(copy, strlen(text));
    free(copy);
    return count;
}

bool bind_string(const Field *field, void *object, const char *text, Refusal *refusal)
{
    if (field->type == FIELD_ENUM)
        return bind_choice(field, object, text, refusal);
    if (field->alphabet && text[strspn(text, field->alphabet)])
        return refusal_set_field(refusal, &refusal_bad_character, field->name);
    if (field->max) {
        int64_t count = (int64_t)unicode_count(text);
        if (field->secret && count <= field->max)
            count = count_trimmed(text);
        if (count < field->min || count > field->max)
            return refuse_bounds(refusal, &refusal_bad_length, field, field->min, field->max);
    }
    void *place = (char *)object + field->offset;
    if (field->type == FIELD_STRING)
        *(const char **)place = text;
    else if (strlen(text) < field->size)
        memcpy(place, text, strlen(text) + 1);
    else
        return refuse_bounds(refusal, &refusal_bad_length, field, 0, (int64_t)field->size - 1);
    return true;
}

static bool bind_switch(const Field *field, void *object, const char *word, Refusal *refusal)
{
    static const char *const off_then_on[] = {"off", "on", "false", "true", "no", "yes"};
    for (size_t i = 0; i < COUNT_OF(off_then_on); i++) {
        if (strcasecmp(word, off_then_on[i]) == 0) {
            field_set_int(field, object, (int64_t)i % 2);
            return true;
        }
    }
    return refusal_set_field(refusal, &refusal_not_a_switch, field->name);
}

bool bind_word(const Field *field, void *object, const char *word, Refusal *refusal)
{
    if (field->type == FIELD_BOOL)
        return bind_switch(field, object, word, refusal);
    if (field->type != FIELD_INT)
        return bind_string(field, object, word, refusal);
    char *end;
    errno = 0;
    int64_t value = strtoll(word, &end, 10);
    if (end == word || *end || errno)
        return refusal_set_field(refusal, &refusal_not_a_number, field->name);
    return bind_int(field, object, value, refusal);
}

bool bind_mark_given(const Message *message, const Field *field, uint64_t *given, Refusal *refusal)
{
    uint64_t bit = UINT64_C(1) << (field - message->fields);
    if (*given & bit)
        return refusal_set_field(refusal, &refusal_repeated_field, field->name);
    *given |= bit;
    return true;
}

bool bind_check_given(const Message *message, uint64_t given, Refusal *refusal)
{
    FIELD_EACH (message, field) {
        if (!field->optional && !field->screen_only && !(given & 1))
            return refusal_set_field(refusal, &refusal_missing_field, field->name);
        given >>= 1;
    }
    return true;
}
