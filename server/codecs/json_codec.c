// One JSON object a line.
#include <stdlib.h>

#include "protocol/json_read.h"
#include "protocol/json_write.h"
#include "server/codecs/hello.h"
#include "server/codecs/line_codec.h"
#include "server/session/command.h"

typedef struct {
    LineCodec lines;
    // Of the request being answered.
    char *id_string;
    int32_t id_number;
    bool has_id, with_text;
} JsonCodec;

static JsonCodec *codec_of(const Session *session)
{
    return (JsonCodec *)session->codec;
}

static void open_reply(Session *session, Format *format, Buffer *out)
{
    JsonCodec *codec = codec_of(session);
    format->with_text = codec->with_text;
    if (!codec->has_id) {
        buffer_append_char(out, '{');
        return;
    }
    buffer_append_string(out, "{\"id\":");
    if (codec->id_string) {
        json_write_string(out, codec->id_string);
        free(codec->id_string);
        codec->id_string = NULL;
    } else {
        buffer_append_int(out, codec->id_number);
    }
    buffer_append_char(out, ',');
    codec->has_id = false;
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
    Buffer *out = &session->output.bytes, *sentence = &session->sessions->rendered;
    sentence->length = 0;
    Screen screen = {session->screen.language, session->screen.layout};
    render_text(sentence, &screen, (Value){refusal->kind, refusal});
    session_open_reply(session, out);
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

static size_t mark_unsaved(Session *session, Buffer *mark)
{
    (void)session;
    buffer_append_string(mark, ",\"saved\":false");
    return strlen("}\n");
}

static void greet(Session *session)
{
    if (!session->peer.is_operator)
        hello_send(session);
}

static bool keep_id(JsonCodec *codec, const cJSON *id, Refusal *refusal)
{
    if (!id || cJSON_IsNull(id))
        return true;
    if (cJSON_IsString(id))
        codec->id_string = memory_string(id->valuestring);
    else if (cJSON_IsNumber(id) && id->valuedouble == id->valueint && id->valueint > INT32_MIN)
        codec->id_number = id->valueint;
    else
        return refusal_set_field(refusal, &refusal_bad_id, "id");
    codec->has_id = true;
    return true;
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
    if (!keep_id(codec_of(session), id, refusal))
        return false;
    codec_of(session)->with_text = with_text && cJSON_IsTrue(with_text);
    if (with_text && !cJSON_IsBool(with_text) && !cJSON_IsNull(with_text))
        return refusal_set_field(refusal, &refusal_not_a_switch, "with_text");
    if (repeated)
        return refusal_set_field(refusal, &refusal_repeated_field, repeated);
    if (!op || !op->valuestring)
        return refusal_set_field(refusal, op ? &refusal_not_a_string : &refusal_missing_field,
                                 "op");
    *command = command_find(session, op->valuestring);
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

static size_t copies(const Session *session)
{
    return 1U + codec_of(session)->with_text + (session->screen.layout == LAYOUT_PAGE);
}

static void destroy(Session *session)
{
    free(codec_of(session)->id_string);
    line_codec_destroy(session);
}

LineCodec *json_codec_create(Framer framer)
{
    static const CodecKind kind = {.read = line_codec_read,
                                   .end_turn = line_codec_end_turn,
                                   .end_input = line_codec_end_input,
                                   .render_reply = render_reply,
                                   .render_push = render_push,
                                   .refuse = refuse,
                                   .mark_unsaved = mark_unsaved,
                                   .greet = greet,
                                   .open_reply = open_reply,
                                   .copies = copies,
                                   .destroy = destroy};
    framer.raw = true;
    return memory_copy(&(JsonCodec){{{&kind}, framer, read_frame}}, sizeof(JsonCodec));
}
