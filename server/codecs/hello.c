#include "server/codecs/hello.h"

#include "protocol/framer.h"
#include "server/commands/social/chat.h"
#include "server/players/token.h"
#include "server/session/send.h"

enum { PROTOCOL_VERSION = 1, MOST_OPTIONS = 8 };

typedef struct {
    int64_t line_bytes, matches, moves, output_bytes, turn_ms, chat_characters, chat_burst,
        chat_pace_ms, arena_batch, tokens, idle_ms, line_ms, bank_ms;
} Bounds;

typedef struct {
    const char *name, *type;
    int64_t min, max;
    Span choices;
} Option;

typedef struct {
    const char *game;
    int32_t version, mode_count, option_count;
    const char *modes[COUNT_OF(((RoomModes *)0)->items)];
    Option options[MOST_OPTIONS];
} Rules;

typedef struct {
    int32_t protocol;
    const char *version;
    Span games, rules;
    Bounds limits;
    bool passwords;
    const char *lang;
} Hello;

#define LIMIT(member) FIELD(Bounds, member, AS_INT)

static const Message limits_part = {
    PART(Bounds, LIMIT(line_bytes), LIMIT(matches), LIMIT(moves), LIMIT(output_bytes),
         LIMIT(turn_ms), LIMIT(chat_characters), LIMIT(chat_burst), LIMIT(chat_pace_ms),
         LIMIT(arena_batch), LIMIT(tokens), LIMIT(idle_ms), LIMIT(line_ms), LIMIT(bank_ms))};

static const Message option_part = {
    PART(Option, FIELD(Option, name, AS_STRING), FIELD(Option, type, AS_STRING),
         FIELD(Option, min, AS_INT, .optional = true), FIELD(Option, max, AS_INT, .optional = true),
         FIELD(Option, choices, AS_LIST(message_text_item), .optional = true))};

static const Message rules_part = {
    PART(Rules, FIELD(Rules, game, AS_STRING), FIELD(Rules, version, AS_INT),
         FIELD(Rules, modes, AS_ARRAY(message_text_item, Rules, mode_count)),
         FIELD(Rules, options, AS_ARRAY(option_part, Rules, option_count)))};

const Message hello_push = {
    MESSAGE("hello", NULL, Hello, FIELD(Hello, protocol, AS_INT), FIELD(Hello, version, AS_STRING),
            FIELD(Hello, games, AS_LIST(message_text_item)),
            FIELD(Hello, rules, AS_LIST(rules_part)), FIELD(Hello, passwords, AS_BOOL),
            FIELD(Hello, lang, AS_STRING), FIELD(Hello, limits, AS_OBJECT(limits_part)))};

static Rules rules_of(const Game *game)
{
    Rules rules = {game->name, game->rules_version};
    RoomModes modes = game_room_modes(game);
    for (size_t i = COUNT_OF(modes.items); i-- > 0;) // the default comes last
        if (modes.items[i])
            rules.modes[rules.mode_count++] = mode_names[modes.items[i]->mode];
    for (const Field *field = game->options->fields;
         field->name && rules.option_count < MOST_OPTIONS; field++) {
        Option *option = &rules.options[rules.option_count++];
        const char *type = field->type == FIELD_INT    ? "integer"
                           : field->type == FIELD_BOOL ? "boolean"
                                                       : "string";
        *option = (Option){field->name, type, field->min, field->max, {field->names}};
        while (field->names && field->names[option->choices.count])
            option->choices.count++;
    }
    return rules;
}

void hello_send(Session *session)
{
    const char *names[GAME_MOST];
    Rules rules[GAME_MOST];
    for (size_t i = 0; i < game_count; i++) {
        names[i] = games[i]->name;
        rules[i] = rules_of(games[i]);
    }
    const Limits *set = &session->runtime->limits;
    Bounds limits = {FRAMER_LONGEST_LINE,
                     set->matches,
                     GAME_MOST_MOVES,
                     SESSION_OUTPUT_PAUSE,
                     (int64_t)limits_ms(set->turn_seconds),
                     CHAT_LONGEST,
                     set->chat_burst,
                     CHAT_PACE_MS,
                     ARENA_BATCH,
                     TOKEN_MOST,
                     (int64_t)limits_ms(set->idle_seconds),
                     (int64_t)limits_ms(set->line_seconds),
                     (int64_t)limits_ms(set->bank_seconds)};
    session_push(session, &hello_push,
                 &(Hello){PROTOCOL_VERSION,
                          ORAKSIL_VERSION,
                          {names, game_count},
                          {rules, game_count},
                          limits,
                          session->peer.secure,
                          session->screen.language->code});
}
