#include "server/core/command.h"

#include "common/unicode.h"
#include "server/core/away.h"
#include "server/core/play_key.h"
#include "server/core/player.h"
#include "server/core/sanctions.h"

const Message refusal_unknown_op = {REFUSAL("unknown_op", "error.unknown_op")};
const Message refusal_unknown_game = {REFUSAL("unknown_game", "error.unknown_game")};
const Message refusal_guest = {REFUSAL("login_required", "error.login_required")};

const Message refusal_cleartext = {REFUSAL("cleartext", "error.cleartext")};
const Message refusal_plays_only = {REFUSAL("password_required", "error.plays_only")};

// The busiest come first; the rest are in the order in which `help` lists them.
const Command *const commands[] = {&command_move,    &command_new,        &command_play,
                                   &command_look,    &command_lobby,      &command_resign,
                                   &command_hint,    &command_review,     &command_rules,
                                   &command_queue,   &command_challenge,  &command_rooms,
                                   &command_create,  &command_join,       &command_bot,
                                   &command_start,   &command_rematch,    &command_kick,
                                   &command_leave,   &command_who,        &command_say,
                                   &command_tell,    &command_ignore,     &command_chat,
                                   &command_watch,   &command_spectators, &command_stats,
                                   &command_badges,  &command_top,        &command_daily,
                                   &command_arena,   &command_history,    &command_replay,
                                   &command_help,    &command_quit,       &command_register,
                                   &command_login,   &command_logout,     &command_password,
                                   &command_key,     &command_token,      &command_tokens,
                                   &command_revoke,  &command_export,     &command_delete,
                                   &command_lang,    &command_color,      &command_plain,
                                   &command_charset, &command_ping,       &command_narrate,
                                   &command_ticket,  &command_resume,     NULL};

const Command *command_find_in(const Command *const *table, const char *name)
{
    for (const Command *const *command = table; *command; command++)
        if (memory_same_name((*command)->request.name, name))
            return *command;
    return NULL;
}

const Command *command_find(const char *name)
{
    return command_find_in(commands, name);
}

// People reuse passwords, so in the clear only secrets that we made up are taken.
static bool holds_password(const Command *command, const void *request)
{
    FIELD_EACH (&command->request, field) {
        const char *text = field->secret ? field_string(field, request) : "";
        if (*text && (field->confirmed || !(play_key_is_shaped(text) || token_is_shaped(text))))
            return true;
    }
    return false;
}

bool command_check(const Session *session, const Command *command, const void *request,
                   Refusal *refusal)
{
    if (command->needs_account && !session->player->registration)
        return refusal_set(refusal, &refusal_guest, "");
    if (command->beyond_play && session->plays_only)
        return refusal_set(refusal, &refusal_plays_only, "");
    if (!session->peer.secure && holds_password(command, request))
        return refusal_set(refusal, &refusal_cleartext, command->request.name);
    if (command->speaks &&
        !sanctions_allow(session->arcade, sanctions_against(session, SANCTION_MUTE), refusal))
        return false;
    return !command->check || away_takes(session, command, request) ||
           command->check(session, request, refusal);
}

void command_execute(Session *session, const Command *command, const void *request)
{
    Refusal refusal;
    if (!command_check(session, command, request, &refusal))
        session_refuse(session, &refusal);
    else if (away_takes(session, command, request))
        away_forward(session, session->away->node, command, request);
    else
        command->run(session, request);
}

void command_execute_json(Session *session, const Command *command, const struct cJSON *fields)
{
    Request request;
    Refusal refusal;
    if (bind_json(&command->request, &request, fields, NULL, &refusal))
        command_execute(session, command, &request);
    else
        session_refuse(session, &refusal);
}

int command_find_game(Session *session, const char *name)
{
    int game = game_find(name);
    if (game < 0)
        session_refuse_as(session, &refusal_unknown_game, name);
    return game;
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

const char *command_nearest(const char *word)
{
    size_t length = strlen(word);
    Search search = {.word = word, .distance = length < 3 ? 0 : length < 6 ? 2 : 3};
    for (size_t i = 0; i < game_count; i++)
        consider(&search, games[i]->name);
    for (const Command *const *command = commands; *command; command++)
        if ((*command)->topic != TOPIC_NONE)
            consider(&search, (*command)->request.name);
    return search.nearest;
}
