#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#include "protocol/bind.h"

static char *bind_next_word(char **words)
{
    char *word = *words + strspn(*words, " ");
    char *end = word + strcspn(word, " ");
    *words = end + strspn(end, " ");
    *end = '\0';
    return *word ? word : NULL;
}

// The scalar field whose name `word` is, or starts with before `=`.
static const Field *named_field(const Message *message, const char *word)
{
    size_t length = strcspn(word, "= ");
    FIELD_EACH (message, field)
        if (field_is_scalar(field) && strncasecmp(field->name, word, length) == 0 &&
            !field->name[length])
            return field;
    return NULL;
}

static bool bind_once(const Message *message, const Field *field, void *object, const char *word,
                      uint64_t *given, Refusal *refusal)
{
    return bind_mark_given(message, field, given, refusal) &&
           bind_word(field, object, word, refusal);
}

static bool is_choice_of(const Field *field, const char *word)
{
    for (const char *const *name = field->names; name && *name; name++)
        if (strcasecmp(*name, word) == 0)
            return true;
    return false;
}

static const Field *given_by_value(const Message *message, const char *word)
{
    bool is_number = !word[strspn(word, "0123456789")];
    FIELD_EACH (message, field)
        if (field->by_value && (field->type == FIELD_INT ? is_number : is_choice_of(field, word)))
            return field;
    return NULL;
}

// The field that a word gives by name: `page=2`, or `private` for an optional switch.
static const Field *given_by_name(const Message *message, const char *word, const char **value)
{
    const Field *field = named_field(message, word);
    const char *equals = strchr(word, '=');
    *value = equals ? equals + 1 : "on";
    return field && field->optional && (equals || field->type == FIELD_BOOL) ? field : NULL;
}

static const Field *next_by_position(const Message *message, const Field *field, uint64_t given)
{
    while (field->name && given >> (field - message->fields) & 1)
        field++;
    return field;
}

bool bind_words(const Message *message, void *object, char *words, char *leftovers,
                Refusal *refusal)
{
    message_init(message, object);
    uint64_t given = 0;
    *leftovers = '\0';
    for (const Field *field = message->fields; *words;
         field = next_by_position(message, field, given)) {
        if (field->type == FIELD_INT && field->optional && field->name && field[1].rest &&
            !isdigit((unsigned char)*words))
            field++; // the number is left out, and the rest follows
        const char *word = field->rest ? words : bind_next_word(&words), *value;
        if (!word)
            break;
        const Field *named =
            field->rest || field->secret ? NULL : given_by_name(message, word, &value);
        if (!named && (named = given_by_value(message, word)))
            value = word;
        if (field->rest)
            words += strlen(words);
        if (!named && field->name && field->type == FIELD_BOOL && strchr(word, '='))
            return refusal_set_field(refusal, &refusal_unknown_field, word);
        if (!named && !field->name)
            return refusal_set(refusal, &refusal_usage, message->name);
        if (named || field->type != FIELD_ARGUMENTS) {
            if (!bind_once(message, named ? named : field, object, named ? value : word, &given,
                           refusal))
                return false;
            continue;
        }
        *(Arguments *)(void *)((char *)object + field->offset) = (Arguments){.words = leftovers};
        sprintf(leftovers + strlen(leftovers), "%s ", word);
    }
    FIELD_EACH (message, field)
        given |= (uint64_t)field->secret << (field - message->fields);
    return bind_check_given(message, given, refusal);
}

// The field that a bare value belongs to: a number is the first number's, a choice its list's.
static const Field *field_taking(const Message *message, const char *word)
{
    FIELD_EACH (message, field) {
        if (field->type == FIELD_INT ? isdigit((unsigned char)*word) : is_choice_of(field, word))
            return field;
    }
    return NULL;
}

static bool bind_loose_words(const Message *message, void *object, char *words, Refusal *refusal)
{
    uint64_t given = 0;
    for (char *word; (word = bind_next_word(&words));) {
        const Field *field = named_field(message, word);
        const char *value = word, *equals = strchr(word, '=');
        if (!field)
            field = field_taking(message, word);
        else if (equals)
            value = equals + 1;
        else if (field->type == FIELD_BOOL)
            value = "on";
        else if (!(value = bind_next_word(&words)))
            return refusal_set_field(refusal, &refusal_missing_field, field->name);
        if (!field)
            return refusal_set_field(refusal, &refusal_unknown_field, word);
        if (!bind_once(message, field, object, value, &given, refusal))
            return false;
    }
    return bind_check_given(message, given, refusal);
}

bool bind_arguments(const Message *message, void *object, Arguments arguments, Refusal *refusal)
{
    if (!arguments.words)
        return bind_json(message, object, arguments.json, NULL, refusal);
    message_init(message, object);
    return bind_loose_words(message, object, arguments.words, refusal);
}

void bind_usage(const Message *message, Buffer *out)
{
    buffer_append_string(out, message->name);
    FIELD_EACH (message, field) {
        bool bracketed = field->optional || field->secret;
        buffer_append_string(out, bracketed ? " [" : " ");
        if (field->type == FIELD_ENUM && !field->by_value)
            bind_choices(field, "|", out);
        else if (field->type == FIELD_BOOL)
            buffer_append_string(out, field->optional ? field->name : "on|off");
        else
            for (const char *at = field->name; *at; at++)
                buffer_append_char(out, (char)toupper((unsigned char)*at));
        buffer_append_string(out, bracketed ? "]" : "");
        if (field->type == FIELD_ARGUMENTS)
            break;
    }
}
