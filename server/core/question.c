#include "server/core/question.h"

#include <stdlib.h>

typedef struct {
    const char *command, *field;
    bool again;
} Asked;

struct Question {
    const Command *command;
    Request request; // its strings point into `strings`
    Buffer strings;  // char *
    const Field *field;
    const char *first_answer;
    Asked asked;
};

const Message question_prompt = {
    MESSAGE("question", "question", Asked, FIELD(Asked, command, AS_STRING),
            FIELD(Asked, field, AS_STRING), FIELD(Asked, again, AS_BOOL))};
const Message question_mismatch = {REFUSAL("bad_request", "error.mismatch")};
const Message question_cancelled = {EMPTY_MESSAGE("cancelled", "cancelled")};

static char *keep(Question *question, char *text)
{
    return *BUFFER_PUSH(&question->strings, char *) = text;
}

static void question_destroy(Question *question)
{
    for (size_t i = 0; i < BUFFER_COUNT(&question->strings, char *); i++) {
        char *text = BUFFER_ITEMS(&question->strings, char *)[i];
        explicit_bzero(text, strlen(text));
        free(text);
    }
    buffer_fini(&question->strings);
    free(question);
}

static void set_question(Session *session, Question *question)
{
    session->question = question;
    telnet_hide_input(&session->framer.telnet, question != NULL, &session->output);
}

void question_drop(Session *session)
{
    if (session->question)
        question_destroy(session->question);
    set_question(session, NULL);
}

static void ask_or_run(Session *session, Question *question)
{
    FIELD_EACH (&question->command->request, field) {
        bool may_ask = session->peer.secure || !field->confirmed;
        if (field->secret && may_ask && field_is_empty(field, &question->request)) {
            question->field = field;
            question->first_answer = NULL;
            question->asked = (Asked){question->command->request.name,
                                      session->peer.secure ? field->name : "key", false};
            set_question(session, question);
            return;
        }
    }
    set_question(session, NULL);
    command_execute(session, question->command, &question->request);
    question_destroy(question);
}

void question_run(Session *session, const Command *command, const char *first, const char *words)
{
    Question *question = memory_zeroed(sizeof *question);
    question->command = command;
    Buffer line = {0};
    buffer_append_string(&line, first ? first : "");
    buffer_append_string(&line, first ? " " : "");
    buffer_append_string(&line, words);
    Refusal refusal;
    char *leftovers = keep(question, memory_zeroed(line.length + 2));
    if (bind_words(&command->request, &question->request, keep(question, buffer_string(&line)),
                   leftovers, &refusal) &&
        command_check(session, command, &question->request, &refusal)) {
        ask_or_run(session, question);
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
    question_destroy(question);
}

void question_answer(Session *session, const char *line)
{
    Question *question = session->question;
    const char *answer = keep(question, memory_string(line));
    Request checked = question->request;
    Refusal refusal;
    if (!*answer) {
        question_drop(session);
        session_reply(session, &question_cancelled, NULL);
    } else if (question->first_answer && strcmp(question->first_answer, answer) != 0) {
        question_drop(session);
        session_refuse_as(session, &question_mismatch, "");
    } else if (!bind_string(question->field, &checked, answer, &refusal)) {
        session_refuse(session, &refusal);
    } else if (question->field->confirmed && !question->first_answer) {
        question->first_answer = answer;
        question->asked.again = true;
    } else {
        question->request = checked;
        ask_or_run(session, question);
    }
}

Value question_value(const Question *question)
{
    return (Value){&question_prompt, &question->asked};
}
