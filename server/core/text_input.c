// What a typed line means: a command, a game, a menu number or a move.
#include <ctype.h>
#include <stdlib.h>

#include "common/unicode.h"
#include "server/core/away.h"
#include "server/core/command.h"
#include "server/core/player.h"
#include "server/core/question.h"
#include "server/core/room.h"
#include "server/core/text_codec.h"

const Message text_suggestion = {REFUSAL("suggestion", "suggestion")};
const Message text_unknown_command = {REFUSAL("unknown_op", "error.unknown_command")};

typedef struct {
    char text[32];
} FirstWord;

static FirstWord first_word(const char *line)
{
    FirstWord word;
    SET_STRING(word.text, line);
    word.text[strcspn(word.text, " ")] = '\0';
    for (char *at = word.text; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return word;
}

static char *after_first_word(char *line)
{
    line += strcspn(line, " ");
    return line + strspn(line, " ");
}

static const Command *typed_command(const char *name)
{
    const Command *command = command_find(name);
    return command && !command->json_only ? command : NULL;
}

// A command's or game's own name, for whatever the line starts with; `*line` moves past it.
static const char *take_name(const Session *session, char **line)
{
    FirstWord word = first_word(*line);
    const Command *command = typed_command(word.text);
    int game = command ? -1 : game_find(word.text);
    if (!command && game < 0)
        return texts_resolve_alias(&session->arcade->content->texts, NULL, line);
    *line = after_first_word(*line);
    return command ? command->request.name : games[game]->name;
}

// Where a command's first word names a game or a topic, it may be an alias in any letter case.
static void run_command(Session *session, const Command *command, const char *name, char *words)
{
    const char *field = command->request.fields->name;
    if (!name && field && (strcmp(field, "game") == 0 || strcmp(field, "topic") == 0))
        name = take_name(session, &words);
    question_run(session, command, name, words);
}

static void play_move(Session *session, char *line)
{
    const Match *match = session_live_match(session);
    if (!match) {
        away_type(session, line);
        return;
    }
    const Game *game = games[match->game];
    FirstWord word = first_word(line);
    char *rest = line, *spelled = NULL;
    const char *alias = texts_resolve_alias(&session->arcade->content->texts, game->name, &rest);
    if (alias)
        line = spelled = memory_format("%s%s%s", alias, *rest ? " " : "", rest);
    const SharedMode *shared = game_shared_mode(game, match->mode);
    const char *move = line;
    if (shared && shared->expand)
        move = shared->expand(match->state, session->player->member->seat, line);
    else if (!shared && game->expand)
        move = game->expand(match->state, line);
    command_execute(session, &command_move, &(MoveRequest){.move = move, .turn = ANY_TURN});
    free(spelled);
    const char *suggestion = session->refused ? command_nearest(word.text) : NULL;
    if (suggestion)
        session_reply(session, &text_suggestion, &(Refusal){.suggestion = suggestion});
}

void text_input_move(Session *session, const char *line)
{
    char *copy = memory_string(line);
    play_move(session, copy);
    free(copy);
}

// `raw` is the line as it was before NFKC.
static void run_line(Session *session, char *line, char *raw)
{
    bool slashed = *line == '/' && line[1];
    line += slashed;
    bool in_match = place_game_in_play(session) >= 0;
    size_t number = (size_t)(line[0] - '1');
    if (!in_match && number < game_count && (!line[1] || line[1] == ' ')) {
        run_command(session, &command_play, games[number]->name, after_first_word(line));
        return;
    }
    char *words = line;
    const char *name = take_name(session, &words);
    const Command *command = name ? typed_command(name) : NULL;
    if (command == &command_look && !place_has_board(session) && !*words)
        command = &command_lobby; // where a person is between matches
    if (command && command->verbatim && strcspn(raw, " ") < strlen(raw) &&
        strcmp(after_first_word(line), words) == 0)
        words = after_first_word(raw);
    if (command) {
        run_command(session, command, NULL, words);
    } else if (name) {
        run_command(session, &command_play, name, words);
    } else if (in_match && !slashed) {
        play_move(session, line);
    } else {
        // Only the first word is shown again: a password may follow it.
        FirstWord word = first_word(line);
        Refusal refusal;
        refusal_set(&refusal, &text_unknown_command, word.text);
        refusal.suggestion = command_nearest(word.text);
        session_refuse(session, &refusal);
    }
}

static bool switch_to_json(Session *session, const Frame *frame)
{
    size_t start = 0;
    while (start < frame->length && isspace((unsigned char)frame->bytes[start]))
        start++;
    if (session->has_spoken || start == frame->length)
        return false;
    session->has_spoken = true;
    if (frame->bytes[start] != '{')
        return false;
    if (session->audience == AUDIENCE_PERSON)
        buffer_append_string(&session->output, "\r\n"); // no echo has ended the prompt's line
    session->audience = AUDIENCE_JSON;
    session->codec = &json_codec;
    session_greet(session);
    json_codec.read(session, frame);
    return true;
}

// Returns the line in UTF-8, trimmed and without tabs, or NULL if it is not valid in its charset.
static char *decode(Session *session, const Frame *frame, Buffer *text)
{
    text->length = 0;
    if (!charset_decode(session->framer.charset, frame->bytes, frame->length, text))
        return NULL;
    char *line = buffer_string(text);
    line += strncmp(line, "\ufeff", 3) == 0 ? 3 : 0;
    for (char *tab = line; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return unicode_trim(line);
}

static void resize(Session *session)
{
    enum { NARROWEST = 20 };
    uint16_t width = session->framer.telnet.width;
    uint8_t former = session->screen.width;
    session->screen.width =
        (uint8_t)(width && width < SCREEN_USUAL_WIDTH ? MAX(width, NARROWEST) : 0);
    away_update(session);
    if (session->screen.width != former && !session->has_spoken) // the menu came before the width
        session_redraw(session);
}

void text_input_read(Session *session, const Frame *frame)
{
    if (frame->type == FRAME_RESIZED) {
        resize(session);
        return;
    }
    if (frame->type != FRAME_LINE) {
        text_leave_prompt(session);
        if (frame->type == FRAME_INTERRUPT)
            question_drop(session);
        return;
    }
    if (switch_to_json(session, frame))
        return;
    Buffer *text = &session->arcade->typed;
    char *raw = decode(session, frame, text);
    char *normal = raw && !unicode_is_ascii(raw, strlen(raw)) ? unicode_nfkc(raw) : NULL;
    char *line = normal ? unicode_trim(normal) : raw;
    if (session->framer.telnet.hiding)
        buffer_append_string(&session->output, "\r\n"); // the client did not echo the Enter
    if (!line)
        session_refuse_as(session, &refusal_bad_encoding, "");
    else if (session->question)
        question_answer(session, line);
    else if (*line)
        run_line(session, line, raw);
    free(normal);
}
