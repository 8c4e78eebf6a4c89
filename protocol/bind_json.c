#include <cJSON.h>

#include "common/random.h"
#include "protocol/bind.h"

typedef struct {
    Value settings; // see bind_json_with_settings()
    Refusal *refusal;
} Binder;

static bool bind_member(const Binder *binder, const Field *field, void *object, const cJSON *json);
static bool bind_object(const Binder *binder, const Message *message, void *object,
                        const cJSON *json, const char *const *passed);

static bool bind_number(const Field *field, void *object, const cJSON *json, Refusal *refusal)
{
    const double exact = 0x1p53; // past this, a double may not be the number that was written
    double value = json->valuedouble;
    if (!cJSON_IsNumber(json) || value > exact || value < -exact || (double)(int64_t)value != value)
        return refusal_set_field(refusal, &refusal_not_a_number, field->name);
    return bind_int(field, object, (int64_t)value, refusal);
}

static bool bind_part(const Binder *binder, const Field *field, void *part, const cJSON *json)
{
    Refusal *refusal = binder->refusal;
    if (field->message->bare)
        return bind_member(binder, field->message->fields, part, json);
    if (!cJSON_IsObject(json))
        return refusal_set_field(refusal, &refusal_not_a_container, field->name);
    return bind_object(binder, field->message, part, json, NULL);
}

static bool bind_array(const Binder *binder, const Field *field, void *object, const cJSON *json)
{
    Refusal *refusal = binder->refusal;
    if (!cJSON_IsArray(json))
        return refusal_set_field(refusal, &refusal_not_a_container, field->name);
    size_t size = field->message->size, count = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, json) {
        if (count == field->size / size)
            return refusal_set_field(refusal, &refusal_bad_length, field->name);
        if (!bind_part(binder, field, (char *)object + field->offset + size * count++, item))
            return false;
    }
    if ((int64_t)count < field->min)
        return refusal_set_field(refusal, &refusal_bad_length, field->name);
    *(int32_t *)(void *)((char *)object + field->count_offset) = (int32_t)count;
    return true;
}

static bool bind_member(const Binder *binder, const Field *field, void *object, const cJSON *json)
{
    Refusal *refusal = binder->refusal;
    void *place = (char *)object + field->offset;
    switch (field->type) {
    case FIELD_INT:
        return bind_number(field, object, json, refusal);
    case FIELD_BOOL:
        field_set_int(field, object, cJSON_IsTrue(json));
        return cJSON_IsBool(json) || refusal_set_field(refusal, &refusal_not_a_switch, field->name);
    case FIELD_ENUM:
    case FIELD_CHARS:
    case FIELD_STRING:
        if (!json->valuestring)
            return refusal_set_field(refusal, &refusal_not_a_string, field->name);
        return bind_string(field, object, json->valuestring, refusal);
    case FIELD_KEY:
        return (json->valuestring && random_key_from_hex(json->valuestring, place)) ||
               refusal_set_field(refusal, &refusal_bad_character, field->name);
    case FIELD_OBJECT:
        return bind_part(binder, field, place, json);
    case FIELD_ARRAY:
        return bind_array(binder, field, object, json);
    case FIELD_ARGUMENTS:
        *(Arguments *)place = (Arguments){.json = json};
        return cJSON_IsObject(json) ||
               refusal_set_field(refusal, &refusal_not_a_container, field->name);
    default:
        return refusal_set_field(refusal, &refusal_unknown_field, field->name);
    }
}

static bool is_listed(const char *name, const char *const *list)
{
    for (; list && *list; list++)
        if (memory_same_name(*list, name))
            return true;
    return false;
}

static bool bind_object(const Binder *binder, const Message *message, void *object,
                        const cJSON *json, const char *const *passed)
{
    Refusal *refusal = binder->refusal;
    bool is_settings = message == binder->settings.message;
    if (is_settings)
        memcpy(object, binder->settings.object, message->size);
    else
        message_init(message, object);
    uint64_t given = 0;
    const cJSON *member;
    cJSON_ArrayForEach (member, json) {
        if (is_listed(member->string, passed))
            continue;
        const Field *field = message_field(message, member->string);
        if (!field && is_settings)
            continue;
        if (!field)
            return refusal_set_field(refusal, &refusal_unknown_field, member->string);
        if (!bind_mark_given(message, field, &given, refusal))
            return false;
        bool left_out = field->optional && cJSON_IsNull(member);
        if (!left_out && !bind_member(binder, field, object, member))
            return false;
    }
    return is_settings || bind_check_given(message, given, refusal);
}

bool bind_json(const Message *message, void *object, const cJSON *json, const char *const *passed,
               Refusal *refusal)
{
    return bind_object(&(Binder){.refusal = refusal}, message, object, json, passed);
}

bool bind_json_with_settings(const Message *message, void *object, const cJSON *json,
                             Value settings, Refusal *refusal)
{
    return bind_object(&(Binder){settings, refusal}, message, object, json, NULL);
}

bool bind_json_field(const Field *field, void *object, const cJSON *json, Refusal *refusal)
{
    return bind_member(&(Binder){.refusal = refusal}, field, object, json);
}
