#include "server/session/command.h"

#include "server/players/play_key.h"
#include "server/players/results.h"
#include "server/session/sanctions.h"

const Message refusal_unknown_op = {REFUSAL("unknown_op", "error.unknown_op")};
const Message refusal_unknown_game = {REFUSAL("unknown_game", "error.unknown_game")};
const Message refusal_guest = {REFUSAL("login_required", "error.login_required")};

const Message refusal_cleartext = {REFUSAL("cleartext", "error.cleartext")};
const Message refusal_plays_only = {REFUSAL("password_required", "error.plays_only")};

const Command *command_find_in(const Command *const *table, const char *name)
{
    while (*table && !memory_same_name((*table)->request.name, name))
        table++;
    return *table && !(*table)->internal ? *table : NULL;
}

const Command *command_find(const Session *session, const char *name)
{
    const Services *services = &session->sessions->services;
    return command_find_in(
        session->peer.is_operator ? services->admin_commands : services->commands, name);
}

// Whether it is about the player's place on another node.
static bool is_remote(const Player *player, const Command *command, const void *request)
{
    if (!player->place || !player->place->kind->forward || command->route == ROUTE_HOME)
        return false;
    PlaceView place = place_view(player);
    if (command->route != ROUTE_MATCH)
        return command->route == ROUTE_PLACE || *place.room;
    const char *match = field_string(message_field(&command->request, "match"), request);
    return *match ? strcmp(match, place.match.text) == 0 : !player->current;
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
    if (command->needs_password && session->plays_only)
        return refusal_set(refusal, &refusal_plays_only, "");
    if (!session->peer.secure && holds_password(command, request))
        return refusal_set(refusal, &refusal_cleartext, command->request.name);
    if (command->is_chat &&
        !sanctions_allow(session->sessions, sanctions_against(session, SANCTION_MUTE), refusal))
        return false;
    return !command->check || is_remote(session->player, command, request) ||
           command->check(session, request, refusal);
}

void command_execute(Session *session, const Command *command, const void *request)
{
    Refusal refusal;
    if (session->player->earliest_daily)
        results_expire_dailies(session->player);
    if (!command_check(session, command, request, &refusal))
        session_refuse(session, &refusal);
    else if (is_remote(session->player, command, request))
        session->player->place->kind->forward(session->player->place, command, request);
    else
        command->run(session, request);
}

// Screens offer a game by its number in the menu, and by its name in their language.
static int find_offered_game(const Session *session, const char *name)
{
    size_t number = (size_t)(name[0] - '1');
    if (number < game_count && !name[1])
        return (int)number;
    char *rest = (char *)name;
    const char *meant = languages_resolve_alias(&session->runtime->content->languages, NULL, &rest);
    return meant && !*rest ? game_find(meant) : -1;
}

int command_find_game(Session *session, const char *name)
{
    int game = game_find(name);
    if (game < 0 && (game = find_offered_game(session, name)) < 0)
        session_refuse_as(session, &refusal_unknown_game, name);
    return game;
}
