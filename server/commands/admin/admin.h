// The operator's commands, which only a session on the private socket can give.
#pragma once

#include "server/cluster/cluster.h"
#include "server/session/command.h"

enum { ADMIN_LONGEST_REASON = 60 };

extern const Command *const admin_commands[]; // ends with NULL
extern const Command admin_ban, admin_unban, admin_mute, admin_unmute, admin_bans;
extern const NodeMessage node_message_announce, node_message_disconnect, node_message_sanctions;
extern const Message admin_done, push_announced, push_disconnected;
