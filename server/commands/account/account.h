// Commands about a player's account, and about its connection.
#pragma once

#include "server/session/command.h"

extern const Command command_register, command_login, command_logout, command_password, command_key,
    command_token, command_tokens, command_revoke, command_export, command_delete, command_ticket,
    command_resume, command_lang, command_color, command_plain, command_charset, command_narrate,
    command_ping, command_quit;
