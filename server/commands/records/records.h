// Commands that read what players have done.
#pragma once

#include "server/session/command.h"

extern const Command command_stats, command_badges, command_top, command_history, command_replay;
