#include "protocol/message_pack.h"

#include <cJSON.h>
#include <stdlib.h>

#include "protocol/bind.h"
#include "protocol/json_write.h"

typedef struct {
    MessageCopy copy;
    Span types;
} Unpacker;

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

int message_compare_types(const void *a, const void *b)
{
    const Message *left = *(const Message *const *)a, *right = *(const Message *const *)b;
    int order = strcmp(or_empty(left->name), or_empty(right->name));
    return order ? order : strcmp(or_empty(left->row), or_empty(right->row));
}

void message_pack(Buffer *out, Value value)
{
    buffer_printf(out, "[\"%s\",\"%s\",", or_empty(value.message->name),
                  or_empty(value.message->row));
    message_pack_item(out, value.message, value.object);
    buffer_append_char(out, ']');
}

// Every field that is not a scalar is a list, even if it has one item.
static void pack_items(Buffer *out, const Field *field, const void *object)
{
    size_t start = out->length;
    if (field->type == FIELD_EVENTS) {
        Events events = *(const Events *)field_place(field, object);
        EVENT_EACH (events, event) {
            buffer_append_char(out, ',');
            message_pack(out, (Value){event->message, event->object});
        }
    }
    Span items = field_items(field, object);
    for (size_t i = 0; i < items.count; i++) {
        buffer_append_char(out, ',');
        if (field->message)
            message_pack_item(out, field->message,
                              (const char *)items.items + i * field->message->size);
        else
            message_pack(out, ((const Value *)items.items)[i]);
    }
    json_write_enclose(out, start, '[', ']');
}

void message_pack_item(Buffer *out, const Message *message, const void *object)
{
    size_t start = out->length;
    FIELD_EACH (message, field) {
        if (field_is_empty(field, object))
            continue;
        buffer_append(out, field->key, field->key_length);
        if (field->type == FIELD_INT) // as a string, since cJSON would round a large one
            buffer_printf(out, "\"%lld\"", (long long)field_int(field, object));
        else if (field->type <= FIELD_JSON)
            json_write_value(out, field, object, JSON_FOR_STORE);
        else
            pack_items(out, field, object);
    }
    json_write_enclose(out, start, '{', '}');
}

static bool unpack_item(Unpacker *unpacker, const Message *message, void *object,
                        const cJSON *json);

static void *allocate(Unpacker *unpacker, size_t size)
{
    return message_copy_own(&unpacker->copy, memory_zeroed(size + 1));
}

static const Message *find_type(const Unpacker *unpacker, const cJSON *json)
{
    const Message *wanted = &(Message){cJSON_GetStringValue(cJSON_GetArrayItem(json, 0)),
                                       cJSON_GetStringValue(cJSON_GetArrayItem(json, 1))};
    const Message *const *found = bsearch(&wanted, unpacker->types.items, unpacker->types.count,
                                          sizeof(Message *), message_compare_types);
    return found ? *found : NULL;
}

static bool unpack_value(Unpacker *unpacker, Value *value, const cJSON *json)
{
    const Message *message = find_type(unpacker, json);
    void *object = message ? allocate(unpacker, message->size) : NULL;
    *value = (Value){message, object};
    return message && unpack_item(unpacker, message, object, cJSON_GetArrayItem(json, 2));
}

static bool unpack_events(Unpacker *unpacker, Events *events, const cJSON *list)
{
    Buffer log = {0};
    const cJSON *json;
    cJSON_ArrayForEach (json, list) {
        const Message *message = find_type(unpacker, json);
        if (!message ||
            !unpack_item(unpacker, message, events_add(&log, message), cJSON_GetArrayItem(json, 2)))
            break;
    }
    *events = (Events){message_copy_own(&unpacker->copy, log.data), log.length};
    return !json;
}

static bool unpack_items(Unpacker *unpacker, const Field *field, void *object, const cJSON *list)
{
    char *place = (char *)object + field->offset, *item = place;
    size_t count = (size_t)cJSON_GetArraySize(list);
    size_t size = field->message ? field->message->size : sizeof(Value);
    if (field->type == FIELD_POINTER)
        *(void **)(void *)place = item = allocate(unpacker, count * size + size);
    else if (field->type == FIELD_LIST || field->type == FIELD_VALUES || field->type == FIELD_MAP)
        *(Span *)(void *)place = (Span){item = allocate(unpacker, count * size), count};
    else if (count * size > field->size)
        return false;
    if (field->type == FIELD_ARRAY)
        *(int32_t *)(void *)((char *)object + field->count_offset) = (int32_t)count;
    const cJSON *json;
    cJSON_ArrayForEach (json, list) {
        if (field->message ? !unpack_item(unpacker, field->message, item, json)
                           : !unpack_value(unpacker, (void *)item, json))
            return false;
        item += size;
    }
    return true;
}

static bool unpack_field(Unpacker *unpacker, const Field *field, void *object, const cJSON *json)
{
    void *place = (char *)object + field->offset;
    const char *text = or_empty(json->valuestring);
    if (field->type == FIELD_INT)
        field_set_int(field, object, strtoll(text, NULL, 10));
    else if (field->type == FIELD_STRING)
        *(char **)place = message_copy_own(&unpacker->copy, memory_string(text));
    else if (field->type == FIELD_EVENTS)
        return unpack_events(unpacker, place, json);
    else if (field->type <= FIELD_JSON || field->type == FIELD_ARGUMENTS)
        return field->type != FIELD_ARGUMENTS &&
               bind_json_field(field, object, json, &(Refusal){0});
    else
        return unpack_items(unpacker, field, object, json);
    return true;
}

static bool unpack_item(Unpacker *unpacker, const Message *message, void *object, const cJSON *json)
{
    message_init(message, object);
    FIELD_EACH (message, field)
        if (field->type == FIELD_STRING && !field->optional)
            *(const char **)(void *)((char *)object + field->offset) = "";
    const cJSON *member;
    cJSON_ArrayForEach (member, json) {
        const Field *field = message_field(message, or_empty(member->string));
        if (!field || !unpack_field(unpacker, field, object, member))
            return false;
    }
    return cJSON_IsObject(json);
}

MessageCopy message_unpack(const char *text, Span types)
{
    Unpacker unpacker = {.types = types};
    cJSON *json = cJSON_Parse(text);
    if (!json || !unpack_value(&unpacker, &unpacker.copy.value, json))
        unpacker.copy.value = (Value){0};
    cJSON_Delete(json);
    return unpacker.copy;
}
