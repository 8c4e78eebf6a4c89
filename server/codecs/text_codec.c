#include "server/codecs/text_codec.h"

#include "server/codecs/codecs.h"
#include "server/codecs/password_prompt.h"
#include "server/commands/play/play.h"

typedef struct {
    const char *place, *name;
} Prompt;

static const Message text_banner = {EMPTY_MESSAGE("banner", "banner")};
static const Message text_unsaved = {EMPTY_MESSAGE("unsaved", "unsaved")};
static const Message text_prompt = {MESSAGE(
    "prompt", "prompt", Prompt, FIELD(Prompt, place, AS_STRING), FIELD(Prompt, name, AS_STRING))};

static const Message text_suggestion = {REFUSAL("suggestion", "suggestion")};

const Message *const codec_messages[] = {&text_banner,
                                         &text_unsaved,
                                         &text_prompt,
                                         &text_suggestion,
                                         &text_unknown_command,
                                         &password_prompt_message,
                                         &password_prompt_mismatch,
                                         &password_prompt_cancelled,
                                         NULL};

static void write_text(const Format *format, Buffer *out, Value value, bool whole_lines)
{
    void (*render)(Buffer *, const Screen *, Value) = whole_lines ? render_lines : render_text;
    bool crlf = format->codec->interactive;
    if (!crlf && format->screen.charset == CHARSET_UTF8) {
        render(out, &format->screen, value);
        return;
    }
    Buffer *text = format->scratch;
    text->length = 0;
    render(text, &format->screen, value);
    charset_encode(format->screen.charset, crlf, buffer_string(text), text->length, out);
}

static void write_lines(const Format *format, Value value, Buffer *out)
{
    write_text(format, out, value, true);
}

void text_leave_prompt(Session *session)
{
    if (text_codec_of(session)->prompted)
        buffer_append_string(&session->output.bytes, "\r\n");
    text_codec_of(session)->prompted = false;
}

static void open_reply(Session *session, Format *format, Buffer *out)
{
    (void)format;
    (void)out;
    text_leave_prompt(session);
}

static void refuse(Session *session, const Refusal *refusal)
{
    session_reply(session, refusal->kind, refusal);
    const char *suggestion = text_input_suggest(session, text_codec_of(session)->move.text);
    if (suggestion)
        session_reply(session, &text_suggestion, &(Refusal){.suggestion = suggestion});
}

static void show_prompt(Session *session)
{
    const PasswordPrompt *asking = text_codec_of(session)->password_prompt;
    bool is_person = session->codec->kind->interactive;
    if (text_codec_of(session)->prompted || (!is_person && !asking))
        return;
    int game = place_game_in_play(session->player);
    const char *elsewhere = session->player->place ? "room" : "lobby";
    Prompt shown = {game < 0 ? elsewhere : games[game]->name, player_name(session->player)};
    Format format = session_format(session);
    write_text(&format, &session->output.bytes,
               asking ? password_prompt_value(asking) : (Value){&text_prompt, &shown}, !is_person);
    telnet_mark_prompt(&text_codec_of(session)->lines.framer.telnet, &session->output.bytes);
    text_codec_of(session)->prompted = is_person;
}

static size_t mark_unsaved(Session *session, Buffer *mark)
{
    Format format = session_format(session);
    write_lines(&format, (Value){&text_unsaved, NULL}, mark);
    return 0;
}

static void redraw(Session *session)
{
    if (session->codec->kind->interactive)
        command_execute(session, place_has_board(session->player) ? &command_look : &command_lobby,
                        &(Request){0});
}

static void greet(Session *session)
{
    if (!session->codec->kind->interactive)
        return;
    telnet_probe(&text_codec_of(session)->lines.framer.telnet, &session->output.bytes);
    session_reply(session, &text_banner, NULL);
    redraw(session);
}

static void destroy(Session *session)
{
    password_prompt_drop(session);
    line_codec_destroy(session);
}

#define TEXT_HOOKS                                                                               \
    .read = line_codec_read, .end_turn = line_codec_end_turn, .end_input = line_codec_end_input, \
    .render_reply = write_lines, .render_push = write_lines, .refuse = refuse,                   \
    .mark_unsaved = mark_unsaved, .greet = greet, .open_reply = open_reply,                      \
    .interrupt = text_leave_prompt, .prompt = show_prompt, .redraw = redraw,                     \
    .close = password_prompt_drop, .destroy = destroy

Codec *codec_create(Audience audience)
{
    static const CodecKind person = {.interactive = true, TEXT_HOOKS}, script = {TEXT_HOOKS};
    if (audience == AUDIENCE_JSON)
        return &json_codec_create((Framer){0})->codec;
    TextCodec codec = {{{audience == AUDIENCE_PERSON ? &person : &script}, .run = text_input_read}};
    return memory_copy(&codec, sizeof codec);
}
