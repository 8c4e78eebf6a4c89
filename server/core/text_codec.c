#include "server/core/text_codec.h"

#include "protocol/render.h"
#include "server/core/command.h"
#include "server/core/match.h"
#include "server/core/place.h"
#include "server/core/player.h"
#include "server/core/question.h"

typedef struct {
    const char *place, *name;
} Prompt;

const Message text_banner = {EMPTY_MESSAGE("banner", "banner")};
const Message text_unsaved = {EMPTY_MESSAGE("unsaved", "unsaved")};
const Message text_prompt = {MESSAGE("prompt", "prompt", Prompt, FIELD(Prompt, place, AS_STRING),
                                     FIELD(Prompt, name, AS_STRING))};

static void write_text(const Format *format, Buffer *out, Value value, bool whole_lines)
{
    void (*render)(Buffer *, const Screen *, Value) = whole_lines ? render_lines : render_text;
    bool crlf = format->audience == AUDIENCE_PERSON && !format->relayed;
    if (!crlf && format->charset == CHARSET_UTF8) {
        render(out, &format->screen, value);
        return;
    }
    Buffer *text = format->scratch;
    text->length = 0;
    render(text, &format->screen, value);
    charset_encode(format->charset, crlf, buffer_string(text), text->length, out);
}

static void write_lines(const Format *format, Value value, Buffer *out)
{
    write_text(format, out, value, true);
}

void text_leave_prompt(Session *session)
{
    if (session->prompted)
        buffer_append_string(&session->output, "\r\n");
    session->prompted = false;
}

static void open_reply(Session *session, Buffer *out)
{
    (void)out;
    text_leave_prompt(session);
}

static void refuse(Session *session, const Refusal *refusal)
{
    session_reply(session, refusal->kind, refusal);
}

static void prompt(Session *session)
{
    bool is_person = session->audience == AUDIENCE_PERSON;
    if (session->prompted || (!is_person && !session->question))
        return;
    int game = place_game_in_play(session);
    const char *elsewhere = session->player->member || session->away ? "room" : "lobby";
    Prompt shown = {game < 0 ? elsewhere : games[game]->name, player_name(session->player)};
    Format format = session_format(session);
    write_text(&format, &session->output,
               session->question ? question_value(session->question)
                                 : (Value){&text_prompt, &shown},
               !is_person);
    session->prompted = is_person;
}

static void relay(Session *session, const char *output)
{
    text_leave_prompt(session);
    charset_encode(session->framer.charset, session->audience == AUDIENCE_PERSON, output,
                   strlen(output), &session->output);
}

static size_t mark_unsaved(Session *session, Buffer *mark)
{
    Format format = session_format(session);
    write_lines(&format, (Value){&text_unsaved, NULL}, mark);
    return 0;
}

static void redraw(Session *session)
{
    if (session->audience == AUDIENCE_PERSON)
        command_execute(session, place_has_board(session) ? &command_look : &command_lobby,
                        &(Request){0});
}

static void greet(Session *session)
{
    if (session->audience != AUDIENCE_PERSON)
        return;
    telnet_probe(&session->framer.telnet, &session->output);
    session_reply(session, &text_banner, NULL);
    redraw(session);
}

const Codec text_codec = {.greet = greet,
                          .read = text_input_read,
                          .open_reply = open_reply,
                          .render_reply = write_lines,
                          .refuse = refuse,
                          .render_push = write_lines,
                          .interrupt = text_leave_prompt,
                          .relay = relay,
                          .mark_unsaved = mark_unsaved,
                          .prompt = prompt,
                          .redraw = redraw};
