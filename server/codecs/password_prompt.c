#include "server/codecs/password_prompt.h"

#include <stdlib.h>

#include "server/codecs/text_codec.h"

typedef struct {
    const char *command, *field;
    bool again;
} Asked;

struct PasswordPrompt {
    const Command *command;
    Request request; // its strings point into `strings`
    Buffer strings;  // char *
    const Field *field;
    const char *first_answer;
    Asked asked;
};

const Message password_prompt_message = {
    MESSAGE("question", "question", Asked, FIELD(Asked, command, AS_STRING),
            FIELD(Asked, field, AS_STRING), FIELD(Asked, again, AS_BOOL))};
const Message password_prompt_mismatch = {REFUSAL("bad_request", "error.mismatch")};
const Message password_prompt_cancelled = {EMPTY_MESSAGE("cancelled", "cancelled")};

static char *keep(PasswordPrompt *prompt, char *text)
{
    return *BUFFER_PUSH(&prompt->strings, char *) = text;
}

static void password_prompt_destroy(PasswordPrompt *prompt)
{
    for (size_t i = 0; i < BUFFER_COUNT(&prompt->strings, char *); i++) {
        char *text = BUFFER_ITEMS(&prompt->strings, char *)[i];
        explicit_bzero(text, strlen(text));
        free(text);
    }
    buffer_fini(&prompt->strings);
    free(prompt);
}

static void set_prompt(Session *session, PasswordPrompt *prompt)
{
    text_codec_of(session)->password_prompt = prompt;
    telnet_hide_input(&text_codec_of(session)->lines.framer.telnet, prompt != NULL,
                      &session->output.bytes);
}

void password_prompt_drop(Session *session)
{
    if (text_codec_of(session)->password_prompt)
        password_prompt_destroy(text_codec_of(session)->password_prompt);
    set_prompt(session, NULL);
}

static void ask_or_run(Session *session, PasswordPrompt *prompt)
{
    FIELD_EACH (&prompt->command->request, field) {
        bool may_ask = session->peer.secure || !field->confirmed;
        if (field->secret && may_ask && field_is_empty(field, &prompt->request)) {
            prompt->field = field;
            prompt->first_answer = NULL;
            prompt->asked = (Asked){prompt->command->request.name,
                                    session->peer.secure ? field->name : "key", false};
            set_prompt(session, prompt);
            return;
        }
    }
    set_prompt(session, NULL);
    command_execute(session, prompt->command, &prompt->request);
    password_prompt_destroy(prompt);
}

void password_prompt_run(Session *session, const Command *command, const char *first,
                         const char *words)
{
    PasswordPrompt *prompt = memory_zeroed(sizeof *prompt);
    prompt->command = command;
    Buffer line = {0};
    buffer_append_string(&line, first ? first : "");
    buffer_append_string(&line, first ? " " : "");
    buffer_append_string(&line, words);
    Refusal refusal;
    char *leftovers = keep(prompt, memory_zeroed(line.length + 2));
    if (bind_words(&command->request, &prompt->request, keep(prompt, buffer_string(&line)),
                   leftovers, &refusal) &&
        command_check(session, command, &prompt->request, &refusal)) {
        ask_or_run(session, prompt);
        return;
    }
    // A slip in a command's words is best answered with how the command goes.
    if (refusal.kind == &refusal_missing_field || refusal.kind == &refusal_usage) {
        Buffer usage = {0};
        bind_usage(&command->request, &usage);
        refusal_set(&refusal, &refusal_usage, buffer_string(&usage));
        buffer_fini(&usage);
    }
    session_refuse(session, &refusal);
    password_prompt_destroy(prompt);
}

void password_prompt_answer(Session *session, const char *line)
{
    PasswordPrompt *prompt = text_codec_of(session)->password_prompt;
    const char *answer = keep(prompt, memory_string(line));
    Request checked = prompt->request;
    Refusal refusal;
    if (!*answer) {
        password_prompt_drop(session);
        session_reply(session, &password_prompt_cancelled, NULL);
    } else if (prompt->first_answer && strcmp(prompt->first_answer, answer) != 0) {
        password_prompt_drop(session);
        session_refuse_as(session, &password_prompt_mismatch, "");
    } else if (!bind_string(prompt->field, &checked, answer, &refusal)) {
        session_refuse(session, &refusal);
    } else if (prompt->field->confirmed && !prompt->first_answer) {
        prompt->first_answer = answer;
        prompt->asked.again = true;
    } else {
        prompt->request = checked;
        ask_or_run(session, prompt);
    }
}

Value password_prompt_value(const PasswordPrompt *prompt)
{
    return (Value){&password_prompt_message, &prompt->asked};
}
