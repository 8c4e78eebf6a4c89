#include <ctype.h>
#include <strings.h>

#include "protocol/bind.h"

char *bind_next_word(char **words)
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

// Binds the name=value words that belong to `message`, and leaves the others to `field`.
static bool bind_leftovers(const Message *message, const Field *field, void *object, char *words,
                           uint64_t *given, Refusal *refusal)
{
    char *end = words + strlen(words);
    for (char *at = words; at < end; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        const Field *own = memchr(at, '=', length) ? named_field(message, at) : NULL;
        if (!own) {
            at += length;
            continue;
        }
        // Rotate the word behind the others, where it can end in its own NUL.
        Buffer word = {0};
        buffer_append(&word, at, length);
        size_t taken = length + (at[length] == ' ');
        memmove(at, at + taken, (size_t)(end - at) - taken);
        end -= taken;
        memcpy(end + 1, word.data + 1, length - 1);
        end[0] = end[length] = '\0';
        buffer_fini(&word);
        if (!bind_once(message, own, object, strchr(end + 1, '=') + 1, given, refusal))
            return false;
    }
    if (words[strspn(words, " ")])
        *(Arguments *)(void *)((char *)object + field->offset) = (Arguments){.words = words};
    return true;
}

bool bind_words(const Message *message, void *object, char *words, Refusal *refusal)
{
    message_init(message, object);
    uint64_t given = 0;
    FIELD_EACH (message, field) {
        if (field->type == FIELD_ARGUMENTS)
            return bind_leftovers(message, field, object, words, &given, refusal) &&
                   bind_check_given(message, given, refusal);
        char *word = field->rest && *words ? words : bind_next_word(&words);
        if (word && field->rest)
            words += strlen(words);
        if (word && !bind_once(message, field, object, word, &given, refusal))
            return false;
        if (!word && field->secret)
            bind_mark_given(message, field, &given, refusal);
    }
    if (*words)
        return refusal_set(refusal, &refusal_usage, message->name);
    return bind_check_given(message, given, refusal);
}

// The field that a bare value belongs to: a number is the first number's, a choice its list's.
static const Field *field_taking(const Message *message, const char *word)
{
    FIELD_EACH (message, field) {
        if (field->type == FIELD_INT && isdigit((unsigned char)*word))
            return field;
        for (const char *const *name = field->names; name && *name; name++)
            if (strcasecmp(*name, word) == 0)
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
    FIELD_EACH (message, field) {
        bool bracketed = field->optional || field->secret;
        buffer_append_string(out, bracketed ? " [" : " ");
        if (field->type == FIELD_ENUM)
            bind_choices(field, "|", out);
        else if (field->type == FIELD_BOOL)
            buffer_append_string(out, "on|off");
        else
            for (const char *at = field->name; *at; at++)
                buffer_append_char(out, (char)toupper((unsigned char)*at));
        buffer_append_string(out, bracketed ? "]" : "");
        if (field->type == FIELD_ARGUMENTS)
            break;
    }
}
