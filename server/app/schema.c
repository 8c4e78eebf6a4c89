#include "server/app/schema.h"

#include <cJSON.h>
#include <stdlib.h>

#include "server/app/registry.h"
#include "server/codecs/hello.h"
#include "server/rooms/room_match_view.h"

static cJSON *describe(const Message *message);

static cJSON *parse(const char *literal)
{
    return cJSON_Parse(literal);
}

static cJSON *wrap(const char *key, cJSON *value)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, key, value);
    return object;
}

static cJSON *reference(const char *name)
{
    char *target = memory_format("#/$defs/%s", name);
    cJSON *schema = wrap("$ref", cJSON_CreateString(target));
    free(target);
    return schema;
}

static cJSON *array_of(cJSON *item)
{
    cJSON *schema = parse("{\"type\":\"array\"}");
    cJSON_AddItemToObject(schema, "items", item);
    return schema;
}

static void add_property(cJSON *object, const char *name, cJSON *schema, bool required)
{
    cJSON_AddItemToObject(cJSON_GetObjectItem(object, "properties"), name, schema);
    if (required)
        cJSON_AddItemToArray(cJSON_GetObjectItem(object, "required"), cJSON_CreateString(name));
}

static cJSON *closed_object(void)
{
    return parse(
        "{\"type\":\"object\",\"properties\":{},\"required\":[],\"additionalProperties\":false}");
}

static cJSON *bounded(const char *type, const Field *field, const char *least, const char *most)
{
    cJSON *schema = wrap("type", cJSON_CreateString(type));
    if (field->max && !field->thousandths) {
        cJSON_AddNumberToObject(schema, least, (double)field->min);
        cJSON_AddNumberToObject(schema, most, (double)field->max);
    }
    return schema;
}

static cJSON *describe_field(const Field *field)
{
    int count = 0;
    switch (field->type) {
    case FIELD_INT:
        return bounded(field->thousandths ? "number" : "integer", field, "minimum", "maximum");
    case FIELD_BOOL:
        return parse("{\"type\":\"boolean\"}");
    case FIELD_ENUM:
        while (field->names[count])
            count++;
        return wrap("enum", cJSON_CreateStringArray(field->names, count));
    case FIELD_CHARS:
    case FIELD_STRING:
        return bounded("string", field, "minLength", "maxLength");
    case FIELD_KEY:
        return parse("{\"type\":\"string\",\"pattern\":\"^[0-9a-f]{64}$\"}");
    case FIELD_JSON:
        return parse("{\"type\":\"object\"}");
    case FIELD_OBJECT:
    case FIELD_POINTER:
        return describe(field->message);
    case FIELD_ARRAY:
    case FIELD_LIST:
        return array_of(describe(field->message));
    case FIELD_EVENTS:
        return array_of(reference("event"));
    case FIELD_VALUES:
        return array_of(reference("view"));
    default: // each game has its own, and the definitions are named as such fields are
        return reference(field->name);
    }
}

static void add_fields(cJSON *object, const Message *message, bool can_require)
{
    FIELD_EACH (message, field) {
        if (field->screen_only)
            continue;
        if (!field->flat) {
            add_property(object, field->name, describe_field(field),
                         can_require && !field->optional);
        } else if (strcmp(field->name, "seating") == 0) {
            add_fields(object, &room_seating, false);
        } else {
            for (size_t i = 0; i < game_count; i++)
                if (!cJSON_HasObjectItem(cJSON_GetObjectItem(object, "properties"),
                                         games[i]->score->fields->name))
                    add_fields(object, games[i]->score, false);
        }
    }
}

static cJSON *describe(const Message *message)
{
    if (message->bare)
        return describe_field(message->fields);
    cJSON *object = closed_object();
    add_fields(object, message, true);
    return object;
}

static cJSON *tagged(const Message *message, const char *tag, cJSON *value)
{
    cJSON *object = closed_object();
    cJSON_AddStringToObject(object, "title", message->name);
    add_property(object, tag, wrap("const", value), true);
    add_fields(object, message, true);
    return object;
}

// Adds one more alternative to a definition, unless it has it already.
static void offer(cJSON *definitions, const char *name, cJSON *schema)
{
    if (!cJSON_HasObjectItem(definitions, name))
        cJSON_AddItemToObject(definitions, name, parse("{\"anyOf\":[]}"));
    cJSON *all = cJSON_GetObjectItem(cJSON_GetObjectItem(definitions, name), "anyOf"), *known;
    cJSON_ArrayForEach (known, all) {
        if (cJSON_Compare(known, schema, true)) {
            cJSON_Delete(schema);
            return;
        }
    }
    cJSON_AddItemToArray(all, schema);
}

static void offer_reply(cJSON *definitions, cJSON *reply)
{
    add_property(reply, "id", reference("id"), false);
    add_property(reply, "text", parse("{\"type\":\"string\"}"), false);
    add_property(reply, "narration", parse("{\"type\":\"string\"}"), false);
    add_property(reply, "saved", parse("{\"const\":false}"), false);
    offer(definitions, "reply", reply);
}

static void offer_messages(cJSON *definitions, const Message *const *messages)
{
    for (; *messages; messages++) {
        const Message *message = *messages;
        if (message->row && strncmp(message->row, "reply.", 6) == 0) {
            offer_reply(definitions, tagged(message, "ok", cJSON_CreateTrue()));
        } else if (!message->row || strncmp(message->row, "push.", 5) == 0) {
            cJSON *push = tagged(message, "ev", cJSON_CreateString(message->name));
            add_property(push, "narration", parse("{\"type\":\"string\"}"), false);
            add_property(push, "saved", parse("{\"const\":false}"), false);
            offer(definitions, "push", push);
        }
    }
}

static void offer_events(cJSON *definitions, const Message *const *events)
{
    for (; events && *events; events++)
        offer(definitions, "event", tagged(*events, "ev", cJSON_CreateString((*events)->name)));
}

static void define_games(cJSON *definitions)
{
    cJSON *stats = closed_object();
    offer_events(definitions, game_common_events);
    offer(definitions, "view", describe(race_mode.view));
    for (const Game *const *game = games; game < games + game_count; game++) {
        offer_events(definitions, (*game)->events);
        offer_events(definitions, (*game)->shared ? (*game)->shared->events : NULL);
        offer(definitions, "view", describe((*game)->view));
        offer(definitions, "options", describe((*game)->options));
        if ((*game)->note)
            offer(definitions, "note", describe((*game)->note));
        add_property(stats, (*game)->name, describe((*game)->stats), true);
    }
    cJSON_AddItemToObject(definitions, "stats", stats);
}

static cJSON *describe_refusal(void)
{
    static const Message any = {REFUSAL("refusal", NULL)};
    cJSON *error = describe(&any), *reply = closed_object();
    add_property(error, "code", parse("{\"type\":\"string\"}"), true);
    add_property(error, "message", parse("{\"type\":\"string\"}"), true);
    add_property(reply, "ok", parse("{\"const\":false}"), true);
    add_property(reply, "error", error, true);
    return reply;
}

void schema_write(Buffer *out)
{
    cJSON *root = parse("{\"$schema\":\"https://json-schema.org/draft/2020-12/"
                        "schema\",\"title\":\"One line of oraksil's protocol\","
                        "\"anyOf\":[{\"$ref\":\"#/$defs/request\"},{\"$ref\":\"#/$defs/"
                        "reply\"},{\"$ref\":\"#/$defs/push\"}],"
                        "\"$defs\":{\"id\":{\"type\":[\"string\",\"integer\"],\"minimum\":-"
                        "2147483647,\"maximum\":2147483647}}}");
    cJSON *definitions = cJSON_GetObjectItem(root, "$defs");
    for (const Command *const *command = registry_commands; *command; command++) {
        if ((*command)->text_only || (*command)->internal)
            continue;
        cJSON *request =
            tagged(&(*command)->request, "op", cJSON_CreateString((*command)->request.name));
        add_property(request, "id", reference("id"), false);
        add_property(request, "with_text", parse("{\"type\":\"boolean\"}"), false);
        offer(definitions, "request", request);
        offer_messages(definitions, (*command)->sends);
    }
    offer_messages(definitions, registry_session_messages);
    offer_messages(definitions, MESSAGES(&hello_push));
    offer_reply(definitions, describe_refusal());
    define_games(definitions);
    char *text = cJSON_Print(root);
    buffer_printf(out, "%s\n", text);
    free(text);
    cJSON_Delete(root);
}
