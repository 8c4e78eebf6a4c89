#include "protocol/message.h"

#include "common/random.h"
#include "protocol/events.h"

const Field message_no_fields[] = {{0}};

typedef struct {
    const char *text;
} TextItem;

const Message message_text_item = {PART(TextItem, FIELD(TextItem, text, AS_STRING)), .bare = true};

void message_init(const Message *message, void *object)
{
    memset(object, 0, message->size);
    FIELD_EACH (message, field)
        if (field->initial)
            field_set_int(field, object, field->initial);
}

const Field *message_field(const Message *message, const char *name)
{
    FIELD_EACH (message, field)
        if (memory_same_name(field->name, name))
            return field;
    return NULL;
}

bool field_is_scalar(const Field *field)
{
    return field->type <= FIELD_STRING;
}

bool field_is_empty_compound(const Field *field, const void *object)
{
    switch (field->type) {
    case FIELD_JSON:
        return !*field_string(field, object);
    case FIELD_KEY:
        return memcmp(field_place(field, object), &(Key){{0}}, sizeof(Key)) == 0;
    case FIELD_EVENTS:
        return ((const Events *)field_place(field, object))->length == 0;
    default:
        return field_items(field, object).count == 0;
    }
}

void field_set_int(const Field *field, void *object, int64_t value)
{
    void *place = (char *)object + field->offset;
    switch (field->size) {
    case sizeof(int32_t):
        *(int32_t *)place = (int32_t)value;
        break;
    case sizeof(int16_t):
        *(int16_t *)place = (int16_t)value;
        break;
    case sizeof(int64_t):
        *(int64_t *)place = value;
        break;
    default:
        *(bool *)place = value != 0;
    }
}

Span field_items(const Field *field, const void *object)
{
    const void *place = field_place(field, object);
    switch (field->type) {
    case FIELD_OBJECT:
        return (Span){place, 1};
    case FIELD_POINTER: {
        const void *target = *(const void *const *)place;
        return (Span){target, target != NULL};
    }
    case FIELD_ARRAY: {
        const void *count = (const char *)object + field->count_offset;
        return (Span){place, (size_t)(*(const int32_t *)count)};
    }
    case FIELD_VALUE:
        return (Span){place, ((const Value *)place)->message != NULL};
    case FIELD_LIST:
    case FIELD_VALUES:
    case FIELD_MAP:
        return *(const Span *)place;
    default:
        return (Span){0};
    }
}
