// One JSON object a line.
#include <stdlib.h>

#include "protocol/json_read.h"
#include "protocol/json_write.h"
#include "protocol/render.h"
#include "server/core/admin.h"
#include "server/core/command.h"
#include "server/core/hello.h"

static void open_reply(Session *session, Buffer *out)
{
    if (!session->has_id) {
        buffer_append_char(out, '{');
        return;
    }
    buffer_append_string(out, "{\"id\":");
    if (session->id_string) {
        json_write_string(out, session->id_string);
        free(session->id_string);
        session->id_string = NULL;
    } else {
        buffer_append_int(out, session->id_number);
    }
    buffer_append_char(out, ',');
    session->has_id = false;
}

static void write_words(const Format *format, Buffer *out, const char *key, Layout layout,
                        Value value)
{
    Buffer *text = format->scratch;
    text->length = 0;
    render_lines(text, &(Screen){format->screen.language, layout}, value);
    buffer_append_string(out, key);
    json_write_string(out, buffer_string(text));
}

static void write_fields(const Format *format, Buffer *out, Value value)
{
    json_write_fields(out, value.message, value.object, JSON_FOR_WIRE);
    if (format->screen.layout == LAYOUT_PAGE && value.message->row)
        write_words(format, out, ",\"narration\":", LAYOUT_PAGE, value);
}

static void render_reply(const Format *format, Value value, Buffer *out)
{
    buffer_append_string(out, "\"ok\":true");
    write_fields(format, out, value);
    if (format->with_text)
        write_words(format, out, ",\"text\":", LAYOUT_USUAL, value);
    buffer_append_string(out, "}\n");
}

static void refuse(Session *session, const Refusal *refusal)
{
    Buffer *out = &session->output, *sentence = &session->arcade->rendered;
    sentence->length = 0;
    Screen screen = {session->screen.language, session->screen.layout};
    render_text(sentence, &screen, (Value){refusal->kind, refusal});
    open_reply(session, out);
    buffer_append_string(out, "\"ok\":false,\"error\":{\"code\":");
    json_write_string(out, refusal->kind->name);
    buffer_append_string(out, ",\"message\":");
    json_write_string(out, buffer_string(sentence));
    json_write_fields(out, refusal->kind, refusal, JSON_FOR_WIRE);
    buffer_append_string(out, "}}\n");
}

static void render_push(const Format *format, Value value, Buffer *out)
{
    buffer_append_string(out, "{\"ev\":");
    json_write_string(out, value.message->name);
    write_fields(format, out, value);
    buffer_append_string(out, "}\n");
}

// The stand-in knows no id, so its reply gets it here.
static void relay(Session *session, const char *output)
{
    for (size_t length; *output; output += length) {
        length = strcspn(output, "\n") + 1;
        bool is_reply = strncmp(output, "{\"ok\":", strlen("{\"ok\":")) == 0;
        if (is_reply)
            open_reply(session, &session->output);
        buffer_append(&session->output, output + is_reply, length - is_reply);
    }
}

static size_t mark_unsaved(Session *session, Buffer *mark)
{
    (void)session;
    buffer_append_string(mark, ",\"saved\":false");
    return strlen("}\n");
}

static void greet(Session *session)
{
    session->framer.raw = true;
    session->hears_lobby = false;
    if (!session->peer.is_operator)
        hello_send(session);
}

static bool keep_id(Session *session, const cJSON *id, Refusal *refusal)
{
    if (!id || cJSON_IsNull(id))
        return true;
    if (cJSON_IsString(id))
        session->id_string = memory_string(id->valuestring);
    else if (cJSON_IsNumber(id) && id->valuedouble == id->valueint && id->valueint > INT32_MIN)
        session->id_number = id->valueint;
    else
        return refusal_set_field(refusal, &refusal_bad_id, "id");
    return session->has_id = true;
}

// Takes the id and finds the command.
static bool open_envelope(Session *session, const cJSON *json, const Command **command,
                          Refusal *refusal)
{
    const cJSON *id = NULL, *op = NULL, *with_text = NULL, *member;
    const char *repeated = NULL;
    cJSON_ArrayForEach (member, json) {
        const char *key = member->string;
        const cJSON **slot = memory_same_name(key, "id")          ? &id
                             : memory_same_name(key, "op")        ? &op
                             : memory_same_name(key, "with_text") ? &with_text
                                                                  : NULL;
        if (slot && *slot)
            repeated = key;
        else if (slot)
            *slot = member;
    }
    if (!keep_id(session, id, refusal))
        return false;
    session->with_text = with_text && cJSON_IsTrue(with_text);
    if (with_text && !cJSON_IsBool(with_text) && !cJSON_IsNull(with_text))
        return refusal_set_field(refusal, &refusal_not_a_switch, "with_text");
    if (repeated)
        return refusal_set_field(refusal, &refusal_repeated_field, repeated);
    if (!op || !op->valuestring)
        return refusal_set_field(refusal, op ? &refusal_not_a_string : &refusal_missing_field,
                                 "op");
    *command =
        command_find_in(session->peer.is_operator ? admin_commands : commands, op->valuestring);
    return (*command && !(*command)->text_only) ||
           refusal_set(refusal, &refusal_unknown_op, op->valuestring);
}

static bool is_blank(const Frame *frame)
{
    for (size_t i = 0; i < frame->length; i++)
        if (frame->bytes[i] != ' ' && frame->bytes[i] != '\t' && frame->bytes[i] != '\r')
            return false;
    return true;
}

static bool run_line(Session *session, const Frame *frame, Refusal *refusal)
{
    static const char *const envelope[] = {"id", "op", "with_text", NULL};
    const cJSON *json = frame->edited ? NULL : json_read(frame->bytes, frame->length);
    if (!json || !cJSON_IsObject(json))
        return refusal_set(refusal, json ? &refusal_not_an_object : &refusal_bad_json, "");
    const Command *command = NULL;
    Request request;
    if (!open_envelope(session, json, &command, refusal) || !command ||
        !bind_json(&command->request, &request, json, envelope, refusal))
        return false;
    command_execute(session, command, &request);
    return true;
}

static void read_frame(Session *session, const Frame *frame)
{
    Refusal refusal;
    if (!is_blank(frame) && !run_line(session, frame, &refusal))
        session_refuse(session, &refusal);
}

const Codec json_codec = {.greet = greet,
                          .read = read_frame,
                          .open_reply = open_reply,
                          .render_reply = render_reply,
                          .refuse = refuse,
                          .render_push = render_push,
                          .relay = relay,
                          .mark_unsaved = mark_unsaved};
