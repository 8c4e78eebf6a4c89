// Commands about the connection itself.
#include "protocol/charset.h"
#include "server/commands/account/account.h"
#include "server/commands/account/preferences.h"

typedef struct {
    const char *lang;
} LangRequest;

typedef struct {
    bool on;
} Switch;

typedef struct {
    Charset charset;
} CharsetRequest;

static const Message pong = {EMPTY_MESSAGE("pong", "reply.pong")};
static const Message bye = {EMPTY_MESSAGE("bye", "reply.bye")};
static const Message lang_set = {EMPTY_MESSAGE("lang", "reply.lang")};
static const Message charset_set = {EMPTY_MESSAGE("charset", "reply.charset")};
static const Message color_set = {
    MESSAGE("color", "reply.color", Switch, FIELD_NAMED("color", Switch, on, AS_BOOL))};
static const Message plain_set = {
    MESSAGE("plain", "reply.plain", Switch, FIELD_NAMED("plain", Switch, on, AS_BOOL))};

static void run_ping(Session *session, const void *request)
{
    (void)request;
    session_reply(session, &pong, NULL);
}

static void run_quit(Session *session, const void *request)
{
    (void)request;
    session_reply_saved(session, session->player, &bye, NULL);
    grace_forbid(session->player);
    session_close(session);
}

static void run_lang(Session *session, const void *request)
{
    const Languages *languages = &session->runtime->content->languages;
    const Language *language = languages_find(languages, ((const LangRequest *)request)->lang);
    if (language) {
        session->screen.language = language;
        preferences_choose(session, CHOSE_LANG);
        session_reply(session, &lang_set, NULL);
        session_redraw(session);
        return;
    }
    Buffer codes = {0};
    languages_list(languages, &codes);
    Refusal refusal;
    refusal_set(&refusal, &refusal_not_a_choice, buffer_string(&codes));
    SET_STRING(refusal.field, "lang");
    session_refuse(session, &refusal);
    buffer_fini(&codes);
}

static void run_color(Session *session, const void *request)
{
    session->screen.color = ((const Switch *)request)->on;
    preferences_choose(session, CHOSE_COLOR);
    session_reply(session, &color_set, request);
}

static void run_plain(Session *session, const void *request)
{
    session->screen.layout = ((const Switch *)request)->on ? LAYOUT_PLAIN : LAYOUT_USUAL;
    preferences_choose(session, CHOSE_PLAIN);
    session_reply(session, &plain_set, request);
    session_redraw(session);
}

static void run_narrate(Session *session, const void *request)
{
    session->screen.layout = ((const Switch *)request)->on ? LAYOUT_PAGE : LAYOUT_USUAL;

    session_reply(session, &pong, NULL);
}

static void run_charset(Session *session, const void *request)
{
    session->screen.charset = (uint8_t)((const CharsetRequest *)request)->charset;
    session_reply(session, &charset_set, NULL);
    session_redraw(session);
}

const Command command_ping = {
    .request = EMPTY_REQUEST("ping"), .run = run_ping, .sends = MESSAGES(&pong)};

const Command command_quit = {
    .request = EMPTY_REQUEST("quit"),
    .topic = TOPIC_LOBBY,
    .run = run_quit,
    .sends = MESSAGES(&bye),
};

const Command command_lang = {
    .request = REQUEST("lang", LangRequest, FIELD(LangRequest, lang, AS_STRING)),
    .topic = TOPIC_SCREEN,
    .run = run_lang,
    .sends = MESSAGES(&lang_set),
};

const Command command_color = {
    .request = REQUEST("color", Switch, FIELD_NAMED("color", Switch, on, AS_BOOL)),
    .topic = TOPIC_SCREEN,
    .text_only = true,
    .run = run_color,
    .sends = MESSAGES(&color_set),
};

const Command command_plain = {
    .request = REQUEST("plain", Switch, FIELD_NAMED("plain", Switch, on, AS_BOOL)),
    .topic = TOPIC_SCREEN,
    .text_only = true,
    .run = run_plain,
    .sends = MESSAGES(&plain_set),
};

const Command command_narrate = {
    .request = REQUEST("narrate", Switch, FIELD(Switch, on, AS_BOOL)),
    .json_only = true,
    .run = run_narrate,
    .sends = MESSAGES(&pong),
};

const Command command_charset = {
    .request =
        REQUEST("charset", CharsetRequest, FIELD(CharsetRequest, charset, AS_ENUM(charset_names))),
    .topic = TOPIC_SCREEN,
    .text_only = true,
    .run = run_charset,
    .sends = MESSAGES(&charset_set),
};
