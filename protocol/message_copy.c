#include "protocol/message_copy.h"

#include <stdlib.h>

#include "protocol/events.h"

void *message_copy_own(MessageCopy *copy, void *block)
{
    return *BUFFER_PUSH(&copy->blocks, void *) = block;
}

static void *keep(MessageCopy *copy, const void *block, size_t size)
{
    return block ? message_copy_own(copy, memory_copy(block, size)) : NULL;
}

static void own_fields(MessageCopy *copy, const Message *message, void *objects, size_t count);

static void *keep_objects(MessageCopy *copy, const Message *message, Span objects)
{
    void *kept = keep(copy, objects.items, objects.count * message->size);
    own_fields(copy, message, kept, kept ? objects.count : 0);
    return kept;
}

static void own_value(MessageCopy *copy, Value *value)
{
    if (value->message)
        value->object = keep_objects(copy, value->message, (Span){value->object, 1});
}

static void own_field(MessageCopy *copy, const Field *field, void *object)
{
    void *place = (char *)object + field->offset;
    Span items = field_items(field, object);
    switch (field->type) {
    case FIELD_STRING:
    case FIELD_JSON: {
        const char *text = *(const char **)place;
        *(const char **)place = keep(copy, text, text ? strlen(text) + 1 : 0);
        break;
    }
    case FIELD_OBJECT:
    case FIELD_ARRAY:
        own_fields(copy, field->message, place, items.count);
        break;
    case FIELD_POINTER:
        *(const void **)place = keep_objects(copy, field->message, items);
        break;
    case FIELD_LIST:
        ((Span *)place)->items = keep_objects(copy, field->message, items);
        break;
    case FIELD_VALUE:
        own_value(copy, place);
        break;
    case FIELD_VALUES:
    case FIELD_MAP: {
        Value *values = keep(copy, items.items, items.count * sizeof *values);
        for (size_t i = 0; values && i < items.count; i++)
            own_value(copy, &values[i]);
        ((Span *)place)->items = values;
        break;
    }
    case FIELD_EVENTS: {
        Events *events = place;
        events->bytes = keep(copy, events->bytes, events->length);
        break;
    }
    default:
        break;
    }
}

static void own_fields(MessageCopy *copy, const Message *message, void *objects, size_t count)
{
    for (size_t i = 0; i < count; i++)
        FIELD_EACH (message, field)
            own_field(copy, field, (char *)objects + i * message->size);
}

MessageCopy message_copy(Value value)
{
    MessageCopy copy = {value};
    own_value(&copy, &copy.value);
    return copy;
}

void message_copy_fini(MessageCopy *copy)
{
    BUFFER_EACH (&copy->blocks, void *, block)
        free(*block);
    buffer_fini(&copy->blocks);
}
