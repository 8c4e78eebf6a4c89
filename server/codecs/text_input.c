// What a typed line means: a command, a game, a menu number or a move.
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "common/unicode.h"
#include "server/codecs/password_prompt.h"
#include "server/codecs/text_codec.h"
#include "server/commands/play/play.h"
#include "server/players/player_matches.h"

const Message text_unknown_command = {REFUSAL("unknown_op", "error.unknown_command")};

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

static const Command *typed_command(const Session *session, const char *name)
{
    const Command *command = command_find(session, name);
    return command && !command->json_only ? command : NULL;
}

// A command's or game's own name, for whatever the line starts with; `*line` moves past it.
static const char *take_name(const Session *session, char **line)
{
    FirstWord word = first_word(*line);
    const Command *command = typed_command(session, word.text);
    int game = command ? -1 : game_find(word.text);
    if (!command && game < 0)
        return languages_resolve_alias(&session->runtime->content->languages, NULL, line);
    *line = after_first_word(*line);
    return command ? command->request.name : games[game]->name;
}

// The longer of a value's other name and, if `may_be_name`, a command's or game's; or NULL.
static const char *take_alias(const Session *session, char **words, bool may_be_name)
{
    char *after_value = *words, *after_name = *words;
    const char *value = languages_resolve_alias(&session->runtime->content->languages,
                                                LANGUAGES_VALUES, &after_value);
    const char *name = take_name(session, &after_name);
    bool is_name = name && (may_be_name || game_find(name) >= 0) && after_name > after_value;
    *words = is_name ? after_name : after_value;
    return is_name ? name : value;
}

static bool has_free_text(const Command *command)
{
    FIELD_EACH (&command->request, field)
        if (field->rest || field->secret)
            return true;
    return false;
}

// Appends `text`, or what all of it is another name for.
static void spell(const Session *session, const char *text, size_t length, Buffer *out)
{
    char *word = memory_format("%.*s", (int)length, text), *rest = word;
    const char *alias = take_alias(session, &rest, false);
    buffer_append_string(out, alias && !*rest ? alias : word);
    free(word);
}

// For a word of the form `name=value`. A seed or a player's name is never translated.
static void spell_pair(const Session *session, const char *word, Buffer *out)
{
    size_t start = out->length, name_length = strcspn(word, "=");
    spell(session, word, name_length, out);
    const char *name = buffer_string(out) + start, *value = word + name_length + 1;
    bool literal = strcasecmp(name, "seed") == 0 || strcasecmp(name, "name") == 0 ||
                   strcasecmp(name, "room") == 0;
    buffer_append_char(out, '=');
    if (literal)
        buffer_append(out, value, strcspn(value, " "));
    else
        spell(session, value, strcspn(value, " "), out);
}

// Games, topics and values may have other names. A player's name or a room's code is never one.
static void run_command(Session *session, const Command *command, const char *first, char *words)
{
    const char *field = command->request.fields->name;
    if (!field || has_free_text(command)) {
        password_prompt_run(session, command, first, words);
        return;
    }
    Buffer spelled = {0};
    for (bool literal = strcmp(field, "name") == 0 || strcmp(field, "room") == 0; *words;
         literal = false) {
        const char *alias = literal ? NULL : take_alias(session, &words, command == &command_help);
        if (alias)
            buffer_append_string(&spelled, alias);
        else if (words[strcspn(words, "= ")] == '=')
            spell_pair(session, words, &spelled);
        else
            buffer_append(&spelled, words, strcspn(words, " "));
        buffer_append_char(&spelled, ' ');
        if (!alias)
            words = after_first_word(words);
    }
    password_prompt_run(session, command, first, buffer_string(&spelled));
    buffer_fini(&spelled);
}

static void play_move(Session *session, const char *line)
{
    text_codec_of(session)->move = first_word(line);
    command_execute(session, &command_typed_move, &(MoveRequest){.move = line});
}

typedef struct {
    const char *word, *nearest;
    size_t distance;
} Search;

static void consider(Search *search, const char *name)
{
    bool is_start = strncmp(name, search->word, strlen(search->word)) == 0;
    size_t distance = is_start ? 1 : unicode_distance(search->word, name);
    if (distance < search->distance) {
        search->distance = distance;
        search->nearest = name;
    }
}

const char *text_input_suggest(const Session *session, const char *word)
{
    size_t length = strlen(word);
    if (!length)
        return NULL;
    Search search = {.word = word, .distance = length < 3 ? 0 : length < 6 ? 2 : 3};
    for (size_t i = 0; i < game_count; i++)
        consider(&search, games[i]->name);
    for (const Command *const *command = session->sessions->services.commands; *command; command++)
        if ((*command)->topic != TOPIC_NONE)
            consider(&search, (*command)->request.name);
    return search.nearest;
}

// `raw` is the line as it was before NFKC.
static void run_line(Session *session, char *line, char *raw)
{
    bool slashed = *line == '/' && line[1];
    line += slashed;
    // Once its own match has ended, a person means the one that goes on in its room.
    if (!player_live_match(session->player) && place_view(session->player).seated)
        session->player->current = NULL;
    bool in_match = place_game_in_play(session->player) >= 0;
    size_t number = (size_t)(line[0] - '1');
    if (!in_match && number < game_count && (!line[1] || line[1] == ' ')) {
        run_command(session, &command_play, games[number]->name, after_first_word(line));
        return;
    }
    char *words = line;
    const char *name = take_name(session, &words);
    const Command *command = name ? typed_command(session, name) : NULL;
    if (command == &command_look && !place_has_board(session->player) && !*words)
        command = &command_lobby; // where a person is between matches
    if (command && command->verbatim && strcspn(raw, " ") < strlen(raw) &&
        strcmp(after_first_word(line), words) == 0)
        words = after_first_word(raw);
    if (command == &command_move && *words && !strchr(words, '=')) { // which may be several words
        play_move(session, words);
    } else if (command) {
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
        refusal.suggestion = text_input_suggest(session, word.text);
        session_refuse(session, &refusal);
    }
}

static bool switch_to_json(Session *session, const Frame *frame)
{
    size_t start = 0;
    while (start < frame->length && isspace((unsigned char)frame->bytes[start]))
        start++;
    if (text_codec_of(session)->has_spoken || start == frame->length)
        return false;
    text_codec_of(session)->has_spoken = true;
    if (frame->bytes[start] != '{')
        return false;
    if (session->codec->kind->interactive)
        buffer_append_string(&session->output.bytes, "\r\n"); // no echo has ended the prompt's line
    LineCodec *json = json_codec_create(text_codec_of(session)->lines.framer);
    free(session->codec);
    session->codec = &json->codec;
    session->hears_lobby = false;
    session_greet(session);
    json->run(session, frame);
    return true;
}

// Returns the line in UTF-8, trimmed and without tabs, or NULL if it is not valid in its charset.
static char *decode(Session *session, const Frame *frame, Buffer *text)
{
    if (!charset_decode(session->screen.charset, frame->bytes, frame->length, text))
        return NULL;
    char *line = buffer_string(text);
    line += strncmp(line, "\ufeff", 3) == 0 ? 3 : 0;
    for (char *entry = line; (entry = strchr(entry, '\t'));)
        *entry = ' ';
    return unicode_trim(line);
}

static void resize(Session *session)
{
    enum { NARROWEST = 20 };
    uint16_t width = text_codec_of(session)->lines.framer.telnet.width;
    uint8_t former = session->screen.width;
    session->screen.width =
        (uint8_t)(width && width < SCREEN_USUAL_WIDTH ? MAX(width, NARROWEST) : 0);

    if (session->screen.width != former &&
        !text_codec_of(session)->has_spoken) // the menu came before the width
        session_redraw(session);
}

void text_input_read(Session *session, const Frame *frame)
{
    *text_codec_of(session)->move.text = '\0';
    if (frame->type == FRAME_RESIZED) {
        resize(session);
        return;
    }
    if (frame->type != FRAME_LINE) {
        text_leave_prompt(session);
        if (frame->type == FRAME_INTERRUPT)
            password_prompt_drop(session);
        return;
    }
    text_codec_of(session)->prompted = false; // the user's Enter has ended the prompt's line
    if (switch_to_json(session, frame))
        return;
    Buffer text = {0};
    char *raw = decode(session, frame, &text);
    char *normal = raw && !unicode_is_ascii(raw, strlen(raw)) ? unicode_nfkc(raw) : NULL;
    char *line = normal ? unicode_trim(normal) : raw;
    if (text_codec_of(session)->lines.framer.telnet.hiding)
        buffer_append_string(&session->output.bytes, "\r\n"); // the client did not echo the Enter
    if (!line)
        session_refuse_as(session, &refusal_bad_encoding, "");
    else if (text_codec_of(session)->password_prompt)
        password_prompt_answer(session, line);
    else if (*line)
        run_line(session, line, raw);
    // The line may have held a password.
    if (normal)
        explicit_bzero(normal, strlen(normal));
    free(normal);
    if (text.data)
        explicit_bzero(text.data, text.length);
    buffer_fini(&text);
}
