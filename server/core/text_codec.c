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

static void write_text(Session *session, Buffer *out, Value value, bool whole_lines)
{
    void (*render)(Buffer *, const Screen *, Value) = whole_lines ? render_lines : render_text;
    bool crlf = session->audience == AUDIENCE_PERSON && !session->peer.stands_in;
    if (!crlf && session->framer.charset == CHARSET_UTF8) {
        render(out, &session->screen, value);
        return;
    }
    Buffer *text = &session->arcade->rendered;
    text->length = 0;
    render(text, &session->screen, value);
    charset_encode(session->framer.charset, crlf, buffer_string(text), text->length, out);
}

void text_leave_prompt(Session *session)
{
    if (session->prompted)
        buffer_append_string(&session->output, "\r\n");
    session->prompted = false;
}

static void reply(Session *session, Value value)
{
    text_leave_prompt(session);
    write_text(session, &session->output, value, true);
}

static void refuse(Session *session, const Refusal *refusal)
{
    reply(session, (Value){refusal->kind, refusal});
}

static void prompt(Session *session)
{
    bool is_person = session->audience == AUDIENCE_PERSON;
    if (session->prompted || (!is_person && !session->question))
        return;
    int game = place_game_in_play(session);
    const char *elsewhere = session->player->member || session->away ? "room" : "lobby";
    Prompt shown = {game < 0 ? elsewhere : games[game]->name, player_name(session->player)};
    write_text(session, &session->output,
               session->question ? question_value(session->question)
                                 : (Value){&text_prompt, &shown},
               !is_person);
    session->prompted = is_person;
}

static void render_push(Session *session, Value value, Buffer *out)
{
    write_text(session, out, value, true);
}

static void relay(Session *session, const char *output)
{
    text_leave_prompt(session);
    charset_encode(session->framer.charset, session->audience == AUDIENCE_PERSON, output,
                   strlen(output), &session->output);
}

static size_t mark_unsaved(Session *session, Buffer *mark)
{
    write_text(session, mark, (Value){&text_unsaved, NULL}, true);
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
                          .reply = reply,
                          .refuse = refuse,
                          .render_push = render_push,
                          .interrupt = text_leave_prompt,
                          .relay = relay,
                          .mark_unsaved = mark_unsaved,
                          .prompt = prompt,
                          .redraw = redraw};
