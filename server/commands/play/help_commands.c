// Finding one's way: the menu and help.
#include <strings.h>

#include "server/commands/play/play.h"
#include "server/players/player_matches.h"

typedef struct {
    int32_t number;
    const char *game;
    bool unfinished;
} MenuItem;

typedef struct {
    Span games;
    const char *name;
    bool seated;
} Menu;

typedef struct {
    const char *topic;
} HelpRequest;

typedef struct {
    const char *name;
    char usage[80];
} Usage;

typedef struct {
    const char *topic;
    Span commands;
} Help;

static const Message menu_item = {PART(MenuItem, FIELD(MenuItem, number, AS_INT),
                                       FIELD(MenuItem, game, AS_STRING),
                                       FIELD(MenuItem, unfinished, AS_BOOL))};
static const Message menu = {MESSAGE("menu", "reply.menu", Menu,
                                     FIELD(Menu, games, AS_LIST(menu_item)),
                                     FIELD(Menu, name, AS_STRING, .optional = true),
                                     FIELD(Menu, seated, AS_BOOL, .screen_only = true))};
static const Message usage_part = {
    PART(Usage, FIELD(Usage, name, AS_STRING), FIELD(Usage, usage, AS_CHARS))};
static const Message help = {MESSAGE("help", "reply.help", Help, FIELD(Help, topic, AS_STRING),
                                     FIELD(Help, commands, AS_LIST(usage_part)))};
static const Message unknown_topic = {REFUSAL("bad_request", "error.unknown_topic")};

typedef struct {
    const char *game, *rules;
} RulesPage;

static const Message rules_words = {
    MESSAGE("rules", "rules", RulesPage, FIELD(RulesPage, game, AS_STRING))};
static const Message rules_page = {MESSAGE("rules", "reply.rules", RulesPage,
                                           FIELD(RulesPage, game, AS_STRING),
                                           FIELD(RulesPage, rules, AS_STRING))};

static const char *const topic_names[] = {
    [TOPIC_LOBBY] = "lobby",     [TOPIC_TOGETHER] = "together", [TOPIC_COMPANY] = "company",
    [TOPIC_RECORDS] = "records", [TOPIC_ACCOUNT] = "account",   [TOPIC_SCREEN] = "screen"};

static void run_lobby(Session *session, const void *request)
{
    (void)request;
    MenuItem items[GAME_MOST];
    for (int game = 0; game < (int)game_count; game++)
        items[game] = (MenuItem){game + 1, games[game]->name,
                                 player_latest_match(session->player, game) != NULL};
    session->player->current = NULL;
    session_reply(session, &menu,
                  &(Menu){{items, game_count},
                          player_name(session->player),
                          place_game_in_play(session->player) >= 0});
}

static void add_usage(Buffer *usages, const Command *command)
{
    Buffer text = {0};
    bind_usage(&command->request, &text);
    Usage *usage = BUFFER_PUSH(usages, Usage);
    usage->name = command->request.name;
    SET_STRING(usage->usage, buffer_string(&text));
    buffer_fini(&text);
}

static void run_help(Session *session, const void *request)
{
    const char *asked = ((const HelpRequest *)request)->topic;
    int game = place_game_in_play(session->player);
    if (!asked)
        asked = game >= 0 ? games[game]->name : session->player->place ? "together" : "lobby";
    const char *topic = game_find(asked) >= 0 ? asked : NULL;
    Buffer usages = {0};
    for (const Command *const *command = session->sessions->services.commands; *command;
         command++) {
        const char *its_topic = topic_names[(*command)->topic];
        if (its_topic && strcasecmp(asked, its_topic) == 0) {
            topic = its_topic;
            add_usage(&usages, *command);
        }
    }
    const Command *command = topic ? NULL : command_find(session, asked);
    if (command) {
        topic = "command";
        add_usage(&usages, command);
    }
    if (topic)
        session_reply(session, &help, &(Help){topic, BUFFER_SPAN(&usages, Usage)});
    else
        session_refuse_as(session, &unknown_topic, asked);
    buffer_fini(&usages);
}

static void run_rules(Session *session, const void *request)
{
    int game = command_find_game(session, ((const RulesPage *)request)->game);
    if (game < 0)
        return;
    Buffer words = {0};
    Screen screen = session_bare_screen(session);
    render_text(&words, &screen, (Value){&rules_words, &(RulesPage){games[game]->name}});
    session_reply(session, &rules_page, &(RulesPage){games[game]->name, buffer_string(&words)});
    buffer_fini(&words);
}

const Command command_rules = {
    .request = REQUEST("rules", RulesPage, FIELD(RulesPage, game, AS_STRING)),
    .topic = TOPIC_LOBBY,
    .run = run_rules,
    .sends = MESSAGES(&rules_page, &rules_words),
};

const Command command_lobby = {
    .request = EMPTY_REQUEST("lobby"),
    .topic = TOPIC_LOBBY,
    .run = run_lobby,
    .sends = MESSAGES(&menu),
};

const Command command_help = {
    .request = REQUEST("help", HelpRequest, FIELD(HelpRequest, topic, AS_STRING, .optional = true)),
    .topic = TOPIC_LOBBY,
    .run = run_help,
    .sends = MESSAGES(&help, &unknown_topic),
};
